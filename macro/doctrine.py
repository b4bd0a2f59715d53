"""What a race does whatever its plan. Races differ by these rows and by their plans, not by their managers."""

from dataclasses import dataclass

from gamedata.tables import type_id
from gamedata.units import RACES

# These go up where the army waits.
GUARDS = set(map(type_id, ("Bunker", "ShieldBattery", "SpineCrawler", "PhotonCannon")))


@dataclass(frozen=True)
class Doctrine:
    appetite: dict[str, float]  # the supply that each of these uses up while more is being made
    anti_air: str  # made whenever the enemy's air force outgrows what can shoot at it
    hunter: str  # a flier, for buildings that cannot be walked to
    tower: str  # one at each base, once the enemy has shown cloak or air
    detector: str  # goes with the army, once the enemy has shown cloak
    overflow: tuple[str, ...]  # added in turn while minerals pile up
    most_overflow: int  # of the last of those
    defence: tuple[str, ...]  # bought before all else against a rush
    wall: tuple[str, ...] = ()  # "" is a gap, for a unit to stand in
    hall_upgrade: str = ""


DOCTRINES = {
    RACES["Terran"]: Doctrine(
        {"CommandCenter": 2.6, "Barracks": 2.4, "Factory": 2.6, "Starport": 2, "Reactor": 1.6, "TechLab": 0.8},
        anti_air="VikingFighter",
        hunter="VikingFighter",
        tower="MissileTurret",
        detector="Raven",
        overflow=("BarracksReactor", "Barracks"),
        most_overflow=11,
        defence=("SupplyDepot", "Barracks", "SupplyDepot", "Marine", "Bunker", "Barracks"),
        wall=("SupplyDepot", "Barracks", "SupplyDepot"),
        hall_upgrade="OrbitalCommand",
    ),
    RACES["Protoss"]: Doctrine(
        {"Nexus": 2.4, "Gateway": 2.2, "RoboticsFacility": 3, "Stargate": 3},
        anti_air="Stalker",
        hunter="VoidRay",
        tower="PhotonCannon",
        detector="Observer",
        overflow=("Gateway",),
        most_overflow=14,
        defence=("Gateway", "CyberneticsCore", "Zealot", "Gateway", "Zealot", "ShieldBattery"),
        wall=("Gateway", "CyberneticsCore", ""),
    ),
    RACES["Zerg"]: Doctrine(
        {"Hatchery": 2.6, "SpawningPool": 2, "Queen": 3, "RoachWarren": 5, "HydraliskDen": 5},
        anti_air="Hydralisk",
        hunter="Mutalisk",
        tower="SporeCrawler",
        detector="Overseer",
        overflow=("Hatchery",),
        most_overflow=7,
        defence=(
            "SpawningPool",
            "Zergling",
            "Zergling",
            "Zergling",
            "Queen",
            "SpineCrawler",
            "RoachWarren",
            "Queen",
            "SpineCrawler",
        ),
    ),
}
