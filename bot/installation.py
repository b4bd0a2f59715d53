"""Finds StarCraft II and its maps where python-sc2 will look, without the library's exiting if they are not there."""

import os
from dataclasses import dataclass
from pathlib import Path

from sc2 import paths

from gamedata.mistakes import Mistake, choose

OLDEST_BUILD = 55958
WHERE_TO_GET_MAPS = "https://aiarena.net/wiki/maps/ or https://github.com/Blizzard/s2client-proto#map-packs"
_NOT_MELEE = ("mini_games", "smac_maps")


class NotInstalled(Mistake):
    pass


@dataclass(frozen=True)
class Installation:
    folder: Path
    build: int

    @classmethod
    def find(cls) -> "Installation":
        if paths.PF not in paths.BASEDIR:
            raise NotInstalled(f"StarCraft II does not run on {paths.PF}")
        folder = Path(os.environ.get("SC2PATH") or paths.get_user_sc2_install() or paths.BASEDIR[paths.PF]).expanduser()
        builds = [int(one.name[4:]) for one in (folder / "Versions").glob("Base*") if one.name[4:].isdecimal()]
        if not builds:
            raise NotInstalled(f"StarCraft II is not in {folder} (set SC2PATH if it is elsewhere)")
        binary = folder / "Versions" / f"Base{max(builds)}" / paths.BINPATH[paths.PF]
        if max(builds) < OLDEST_BUILD or not binary.is_file():
            raise NotInstalled(f"{binary} is {'older than 3.16.1' if binary.is_file() else 'missing'}")
        return cls(folder, max(builds))

    @property
    def maps_folder(self) -> Path:
        return self.folder / ("maps" if (self.folder / "maps").exists() else "Maps")

    def maps(self) -> dict[str, Path]:
        """By name, relative to the maps folder."""
        files = sorted(file for file in self.maps_folder.rglob("*") if file.suffix.casefold() == ".sc2map")
        return {file.stem: file.relative_to(self.maps_folder) for file in files}

    def map_path(self, name: str | None) -> Path:
        """The map of that name or path, or else the one most like the bot ladder's."""
        if name and (file := Path(name).expanduser()).is_file():
            return file.resolve()
        installed = self.maps()
        if name and installed:
            return choose("map", Path(name).stem if name.casefold().endswith(".sc2map") else name, installed)
        melee = [path for path in installed.values() if path.parent.name.casefold() not in _NOT_MELEE]
        if not melee:
            raise Mistake(f"no maps in {self.maps_folder}: get some from {WHERE_TO_GET_MAPS}, or use --engine sim")
        return max(melee, key=lambda path: ("AIE" in path.stem, path.stem.endswith("LE"), "Simple" in path.stem))
