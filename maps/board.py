"""A whole map before anyone has built on it, and the map file that holds one."""

import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError
from s2clientprotocol import raw_pb2, sc2api_pb2
from scipy.ndimage import maximum_filter, minimum_filter

from gamedata import traits
from gamedata.mistakes import Mistake, printable
from gamedata.names import match_unit_types
from gamedata.tables import Array
from gamedata.units import NEUTRALS, TYPES, name_of
from maps.terrain import Point, Terrain, stamp

THING = np.dtype([("type", "i2"), ("x", "f4"), ("y", "f4"), ("contents", "i4")])
PARTS = ("data.pb", "game_info.pb", "observation.pb")
LARGEST_PART = 16 << 20  # bytes, unpacked; real ones stay under 1 MB
LARGEST_SIDE = 256  # the game's own limit
MOST_NEUTRALS = 1000
STEEPEST_RAMP = 10  # in bytes of height, across three cells


@dataclass(frozen=True, eq=False)
class Board:
    name: str
    terrain: Terrain
    neutrals: Array  # THING
    starts: tuple[Point, ...]
    under_rocks: Array | None = None  # walkable ground that the first pathing grid shows as blocked

    @property
    def resources(self) -> Array:
        return self.neutrals[TYPES["traits"][self.neutrals["type"]] & traits.RESOURCE != 0]


def read_parts(
    path: Path,
) -> tuple[sc2api_pb2.ResponseData, sc2api_pb2.ResponseGameInfo, sc2api_pb2.ResponseObservation]:
    """The three messages of a map file."""
    try:
        with zipfile.ZipFile(path) as archive:
            # People who zip a folder get its name in front of each part.
            entries = {Path(entry.filename).name: entry for entry in archive.infolist()}
            if missing := [part for part in PARTS if part not in entries]:
                raise Mistake(f"{path} is not a map file: it lacks {', '.join(missing)}")
            if max(entries[part].file_size for part in PARTS) > LARGEST_PART:
                raise Mistake(f"{path} is too large for a map file: a part unpacks to over {LARGEST_PART >> 20} MB")
            data, info, observation = (archive.read(entries[part]) for part in PARTS)
        return (
            sc2api_pb2.ResponseData.FromString(data),
            sc2api_pb2.ResponseGameInfo.FromString(info),
            sc2api_pb2.ResponseObservation.FromString(observation),
        )
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, DecodeError) as error:
        raise Mistake(f"cannot read the map file {path}: {error}") from error


def read_board(path: Path) -> Board:
    data, info, observation = read_parts(path)
    kinds = match_unit_types(data.units)
    units = [unit for unit in observation.observation.raw_data.units if unit.unit_type in kinds]
    things = np.array(
        [
            (kinds[unit.unit_type], unit.pos.x, unit.pos.y, unit.mineral_contents + unit.vespene_contents)
            for unit in units
        ],
        THING,
    )
    alliance = np.array([unit.alliance for unit in units], int)
    neutrals = things[(alliance == raw_pb2.Neutral) & np.isin(things["type"], list(NEUTRALS))]
    # A resource in the fog shows no contents.
    neutrals["contents"] = np.where(neutrals["contents"], neutrals["contents"], TYPES["contents"][neutrals["type"]])
    home = things[(alliance == raw_pb2.Self) & (TYPES["traits"][things["type"]] & traits.HALL != 0)][:1]
    starts = (*home[["x", "y"]].tolist(), *((start.x, start.y) for start in info.start_raw.start_locations))
    try:
        terrain = Terrain.from_proto(info.start_raw)
    except ValueError as error:
        raise Mistake(f"the map file {path} has a damaged grid") from error
    _check(path, terrain, neutrals, starts)
    name = printable(str(info.map_name) or path.stem)
    bare = terrain.without(things)
    under_rocks = _ground_under_rocks(bare, neutrals)
    bare = replace(bare, walkable=bare.walkable | under_rocks)
    return Board(name, bare, np.sort(neutrals, order=["y", "x"]), starts, under_rocks)


def _ground_under_rocks(terrain: Terrain, neutrals: Array) -> Array:
    """The grids do not tell where rocks lie on a ramp or other unbuildable ground, so all but a cliff's edge counts."""
    covered = np.zeros_like(terrain.walkable)
    for kind, x, y in neutrals[["type", "x", "y"]].tolist():
        if name_of(kind).casefold().startswith(("destructible", "xelnagadestructible")):
            stamp(covered, kind, x, y, True)
    steep = maximum_filter(terrain.height, 3) - minimum_filter(terrain.height, 3) > STEEPEST_RAMP
    return covered & ~terrain.walkable & ~steep


def _check(path: Path, terrain: Terrain, neutrals: Array, starts: tuple[Point, ...]) -> None:
    """The engine's kernels trust these bounds."""
    rows, columns = shape = terrain.walkable.shape
    x0, y0, x1, y1 = terrain.area
    places = [*starts, *neutrals[["x", "y"]].tolist()]
    if len(set(starts)) < 2:
        fault = "fewer than two start locations"
    elif max(shape) > LARGEST_SIDE or len(neutrals) > MOST_NEUTRALS:
        fault = f"over {LARGEST_SIDE} cells a side or over {MOST_NEUTRALS} neutral units"
    elif (
        not shape == terrain.buildable.shape == terrain.height.shape
        or terrain.walkable.dtype != bool
        or terrain.buildable.dtype != bool
    ):
        fault = "grids that do not match"
    elif not (0 <= x0 < x1 <= columns and 0 <= y0 < y1 <= rows):
        fault = "a playable area outside its grids"
    elif not all(0 <= x < columns and 0 <= y < rows for x, y in places):
        fault = "a unit or start location outside its grids"
    else:
        return
    raise Mistake(f"the map file {path} has {fault}")
