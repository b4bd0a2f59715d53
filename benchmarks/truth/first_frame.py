"""The first frame of each captured map: the share of maps, in %, on which a part agrees with the capture."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.truth.figure import Figure
from gamedata.units import NEUTRALS, RACES
from maps.board import read_board, read_parts
from maps.terrain import unpack
from sim.protocol.room import Setup
from sim.protocol.session import Session

# All that python-sc2 reads of a unit, but for its tag, its facing, its height and whether it is on the screen.
UNIT_FIELDS = [
    *("display_type", "alliance", "owner", "radius", "build_progress", "cloak", "is_blip", "is_powered", "is_active"),
    *("health", "health_max", "shield", "shield_max", "energy", "energy_max", "mineral_contents", "vespene_contents"),
    *("is_flying", "is_burrowed", "is_hallucination", "add_on_tag", "cargo_space_taken", "cargo_space_max"),
    *("assigned_harvesters", "ideal_harvesters", "weapon_cooldown", "engaged_target_tag", "detect_range"),
    *("attack_upgrade_level", "armor_upgrade_level", "shield_upgrade_level", "buff_duration_remain"),
]
Frame = tuple[api.ResponseData, api.ResponseGameInfo, api.ResponseObservation]


def our_frame(path: Path) -> Frame:
    """From the start location that the capture has."""
    board = read_board(path)
    for seed in range(100):
        session = Session(lambda _: board)
        session.room.create(Setup(board, api.PlayerSetup(type=api.Computer, race=RACES["Zerg"]), True, seed))
        session.handle(api.Request(join_game={"race": RACES["Terran"]}).SerializeToString())
        if session.game.starts[1] == board.starts[0]:
            break
    names = ("data", "game_info", "observation")
    data, info, observation = (
        getattr(api.Response.FromString(session.handle(api.Request(**{name: {}}).SerializeToString())), name)
        for name in names
    )
    return data, info, observation


def _flat(message: Any, prefix: str = "") -> dict[str, Any]:
    """Its fields that are not zero."""
    flat = {}
    for field, value in message.ListFields():
        flat |= _flat(value, f"{prefix}{field.name}.") if field.message_type else {prefix + field.name: value}
    return {name: value for name, value in flat.items() if value}


def _field(unit: raw_pb2.Unit, name: str) -> Any:
    """A mineral field's life, which nothing can lower, depends on the balance version."""
    return 0 if unit.mineral_contents and name.startswith("health") else getattr(unit, name)


def parts(frame: Frame) -> dict[str, Any]:
    data, info, response = frame
    observation, start = response.observation, info.start_raw
    raw, names = observation.raw_data, {unit.unit_id: unit.name for unit in data.units}
    places = {unit.tag: (unit.pos.x, unit.pos.y) for unit in raw.units}
    known = {neutral.name for neutral in NEUTRALS.values()}

    def units(keep: Any) -> Counter[Any]:
        return Counter(
            (names[unit.unit_type], places[unit.tag], *(_field(unit, name) for name in UNIT_FIELDS), *unit.buff_ids)
            for unit in raw.units
            if keep(unit)
        )

    own = [unit for unit in raw.units if unit.alliance == raw_pb2.Self]
    return {
        "map name, size, area and starts": (
            *(info.map_name, _flat(start.map_size), _flat(start.playable_area)),
            sorted((one.x, one.y) for one in start.start_locations),
        ),
        **{
            name.replace("_", " "): unpack(getattr(start, name))
            for name in ("terrain_height", "placement_grid", "pathing_grid")
        },
        "visibility": unpack(raw.map_state.visibility),
        "creep": unpack(raw.map_state.creep),
        "resources and supply": _flat(observation.player_common),
        "score": _flat(observation.score),
        "camera": (round(raw.player.camera.x, 2), round(raw.player.camera.y, 2)),
        "own units": units(lambda unit: unit.alliance == raw_pb2.Self),
        "orders and rally point": Counter(
            [(order.ability_id, places[order.target_unit_tag]) for unit in own for order in unit.orders]
            + [(rally.point.x, rally.point.y, places[rally.tag]) for unit in own for rally in unit.rally_targets]
        ),
        "resources, rocks and towers": units(lambda unit: names[unit.unit_type] in known),
    }


def differences(path: Path) -> dict[str, tuple[Any, Any]]:
    ours, real = parts(our_frame(path)), parts(read_parts(path))
    same = {
        name: np.array_equal(one, real[name]) if isinstance(one, np.ndarray) else one == real[name]
        for name, one in ours.items()
    }
    return {name: (ours[name], real[name]) for name in ours if not same[name]}


def figures(real: Path) -> Iterator[Figure]:
    paths = sorted((real / "captures").glob("*.zip"))
    wrong = Counter(name for path in paths for name in differences(path))
    for name in parts(read_parts(paths[0])):
        yield Figure(name, 100 * (1 - wrong[name] / len(paths)), 100, least=100)
