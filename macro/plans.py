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
            (19, "CommandCenter"),
            (21, "BarracksReactor"),
            (22, "Barracks"),
            (24, "Factory"),
            (26, "Refinery"),
            (27, "BarracksTechLab"),
            (28, "FactoryTechLab"),
            (30, "Stimpack"),
            (34, "Barracks"),
            (40, "Starport"),
            (44, "EngineeringBay"),
            (46, "Refinery"),
            (48, "BarracksReactor"),
            (50, "TerranInfantryWeaponsLevel1"),
            (52, "ShieldWall"),
            (62, "CommandCenter"),
            (66, "StarportReactor"),
            (70, "Barracks"),
            (72, "Refinery"),
            (74, "Barracks"),
            (76, "TerranInfantryArmorsLevel1"),
            (80, "BarracksTechLab"),
            (82, "PunisherGrenades"),
            (86, "BarracksReactor"),
            (96, "Armory"),
            (100, "EngineeringBay"),
            (104, "TerranInfantryWeaponsLevel2"),
            (106, "TerranInfantryArmorsLevel2"),
            (110, "Refinery"),
            (116, "Factory"),
            (120, "FactoryTechLab"),
            (124, "Refinery"),
            (130, "CommandCenter"),
            (136, "TerranVehicleWeaponsLevel1"),
            (150, "TerranInfantryWeaponsLevel3"),
            (152, "TerranInfantryArmorsLevel3"),
            (160, "Refinery"),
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
