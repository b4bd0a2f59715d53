"""What each race builds, and when. A race is a plan, not a manager of its own."""

from dataclasses import dataclass

from gamedata.units import RACES


@dataclass(frozen=True)
class Plan:
    steps: tuple[tuple[int, str], ...] = ()  # from this supply on, one more of this; what is lost is rebuilt
    mix: tuple[tuple[str, float], ...] = ()  # each unit's share of the army's value
    anti_air: str = ""  # made in proportion to the enemy's air force
    hall_upgrade: str = ""
    detector: str = ""  # one at each base, once the enemy has shown cloak or air
    overflow: tuple[str, ...] = ()  # added in turn while minerals pile up
    attack_upgrade: str = ""  # the first attack waits for it
    scout_supply: int = 17
    most_workers: int = 70


PLANS = {
    RACES["Terran"]: Plan(
        steps=(
            (15, "Barracks"),
            (16, "Refinery"),
            (16, "Marine"),
            (19, "BarracksReactor"),
            (19, "CommandCenter"),
            (21, "Barracks"),
            (23, "Factory"),
            (26, "BarracksTechLab"),
            (27, "FactoryTechLab"),
            (28, "Refinery"),
            (32, "Stimpack"),
            (34, "Barracks"),
            (46, "Starport"),
            (48, "EngineeringBay"),
            (50, "BarracksReactor"),
            (52, "ShieldWall"),
            (54, "TerranInfantryWeaponsLevel1"),
            (56, "Refinery"),
            (62, "CommandCenter"),
            (66, "StarportReactor"),
            (70, "Barracks"),
            (74, "Barracks"),
            (76, "TerranInfantryArmorsLevel1"),
            (80, "BarracksTechLab"),
            (82, "PunisherGrenades"),
            (86, "BarracksReactor"),
            (90, "Refinery"),
            (96, "Armory"),
            (100, "EngineeringBay"),
            (104, "TerranInfantryWeaponsLevel2"),
            (106, "TerranInfantryArmorsLevel2"),
            (114, "Refinery"),
            (116, "Factory"),
            (120, "FactoryTechLab"),
            (130, "CommandCenter"),
            (136, "TerranVehicleWeaponsLevel1"),
            (144, "Refinery"),
            (150, "TerranInfantryWeaponsLevel3"),
            (152, "TerranInfantryArmorsLevel3"),
            (166, "Refinery"),
            (170, "TerranVehicleWeaponsLevel2"),
            (180, "TerranShipWeaponsLevel1"),
        ),
        mix=(("SiegeTank", 0.25), ("Medivac", 0.14), ("Marauder", 0.19), ("Marine", 0.42)),
        anti_air="VikingFighter",
        hall_upgrade="OrbitalCommand",
        detector="MissileTurret",
        overflow=("BarracksReactor", "Barracks"),
        attack_upgrade="Stimpack",
    ),
}
