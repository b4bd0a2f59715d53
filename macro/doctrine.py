"""What a race does whatever its plan."""

from dataclasses import dataclass

from gamedata.units import RACES


@dataclass(frozen=True)
class Doctrine:
    anti_air: str = ""  # made in proportion to the enemy's air force
    hall_upgrade: str = ""
    detector: str = ""  # one at each base, once the enemy has shown cloak or air
    overflow: tuple[str, ...] = ()  # added in turn while minerals pile up


DOCTRINES = dict.fromkeys(RACES.values(), Doctrine()) | {
    RACES["Terran"]: Doctrine("VikingFighter", "OrbitalCommand", "MissileTurret", ("BarracksReactor", "Barracks"))
}
