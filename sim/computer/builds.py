"""What the computer builds, by race and build. The times are about Hard's, from public replays of the real computer."""

from dataclasses import dataclass

from s2clientprotocol import sc2api_pb2 as api

from gamedata import traits
from gamedata.recipes import RECIPES, UNIT_RECIPES, How, Recipe
from gamedata.units import RACES, TYPES


@dataclass(frozen=True)
class Build:
    steps: tuple[tuple[int, Recipe], ...]  # the second at which to add one more of each
    mix: dict[Recipe, float]  # each unit's share of the army's value, among those that it can make

    @property
    def factory(self) -> Recipe:
        """The building that makes the first unit of the mix, or its larvae."""
        return UNIT_RECIPES.get(next(iter(self.mix)).maker, RECIPES["Hatchery"])

    @property
    def head_start(self) -> int:
        """Seconds by which an early expansion comes earlier still, if it is needed for its larvae."""
        return 30 * (self.factory.name == "Hatchery")

    def feeds_army(self, recipe: Recipe) -> bool:
        if recipe.how is How.RESEARCH:
            return False
        needed = any(recipe.product in (unit.maker, *unit.requires) for unit in self.mix)
        helps = recipe.name in ("Queen", "Lair", "OrbitalCommand")
        return needed or helps or bool(TYPES["traits"][recipe.product] & (traits.REFINERY | traits.ADDON))


def _build(steps: str, mix: str) -> Build:
    timed = sorted((int(second), name) for second, name in (step.split() for step in steps.split(",")))
    shares = {RECIPES[name]: float(share) for share, name in (part.split() for part in mix.split(","))}
    return Build(tuple((second, RECIPES[name]) for second, name in timed), shares)


def _levels(name: str, *seconds: int) -> str:
    return "".join(f", {second} {name}Level{level}" for level, second in enumerate(seconds, 1))


_TERRAN = (
    "43 Barracks, 49 Refinery, 101 Barracks, 110 Refinery, 110 BarracksTechLab, 216 EngineeringBay, 387 ShieldWall,"
    "401 MissileTurret, 405 MissileTurret, 417 Stimpack, 420 Refinery, 424 PunisherGrenades, 466 Barracks,"
    "487 BarracksReactor, 540 Refinery, 561 Factory, 600 Armory, 620 FactoryTechLab, 660 Barracks, 700 Refinery,"
    "720 BarracksTechLab, 760 Refinery, 780 Barracks, 840 Starport, 900 Barracks,"
    "190 OrbitalCommand, 480 OrbitalCommand, 640 GhostAcademy, 800 PersonalCloaking, 860 InterferenceMatrix"
    + _levels("TerranInfantryWeapons", 444, 700, 960)
    + _levels("TerranInfantryArmors", 541, 820, 1100)
    + _levels("TerranVehicleWeapons", 720, 1000)
)
_TERRAN_GROUND = f"{_TERRAN}, 278 Factory, 323 FactoryTechLab, 327 Starport, 362 StarportTechLab"
_PROTOSS = (
    "48 Assimilator, 50 Gateway, 101 CyberneticsCore, 102 Gateway, 106 Assimilator, 252 Forge, 356 Gateway,"
    "368 PhotonCannon, 372 PhotonCannon, 393 TwilightCouncil, 445 Assimilator, 520 Gateway, 539 Charge,"
    "560 Assimilator, 600 RoboticsBay, 640 Gateway, 690 ExtendedThermalLance, 700 Assimilator, 720 RoboticsFacility,"
    "760 Assimilator, 780 Gateway, 800 AdeptPiercingAttack, 860 Stargate, 900 Gateway,"
    "500 TemplarArchive, 640 PsiStormTech, 680 BlinkTech, 430 ShieldBattery"
    + _levels("ProtossGroundWeapons", 482, 720, 980)
    + _levels("ProtossGroundArmors", 556, 840, 1120)
)
_PROTOSS_GROUND = f"{_PROTOSS}, 370 RoboticsFacility, 480 Stargate"
_ZERG = (
    "42 SpawningPool, 52 Extractor, 98 RoachWarren, 185 Extractor, 110 Queen, 263 zerglingmovementspeed,"
    "283 EvolutionChamber, 420 SporeCrawler, 424 SporeCrawler, 205 Queen, 440 Extractor, 453 InfestationPit,"
    "460 Overseer, 464 SpineCrawler, 473 SpineCrawler, 500 GlialReconstitution, 520 Extractor, 580 EvolveGroovedSpines,"
    "620 CentrificalHooks, 560 Queen, 680 Extractor, 700 EvolveMuscularAugments, 720 Hive, 760 Extractor,"
    "820 UltraliskCavern, 840 zerglingattackspeed, 900 ChitinousPlating, 270 BanelingNest,"
    "540 LurkerDenMP, 600 overlordspeed, 640 Overseer, 880 LurkerRange"
    + _levels("ZergMissileWeapons", 478, 720, 980)
    + _levels("ZergGroundArmors", 548, 840, 1120)
)
_ZERG_GROUND = f"{_ZERG}, 170 Lair, 229 HydraliskDen, 494 Spire"

BUILDS = {
    RACES["Terran"]: {
        api.Rush: _build(
            _TERRAN_GROUND,
            "6 Marine, 2 Marauder, 1 Reaper, 1 Hellion, 1 SiegeTank, 1 Medivac, 0.5 WidowMine, 0.3 Raven",
        ),
        api.Timing: _build(
            _TERRAN_GROUND, "5 Marine, 3 Marauder, 1 Hellion, 2 SiegeTank, 2 Medivac, 0.5 Raven, 0.5 Liberator"
        ),
        api.Power: _build(
            _TERRAN_GROUND,
            "4 Marine, 2 Marauder, 2 HellionTank, 4 SiegeTank, 1 Cyclone, 2 Thor, 1 Medivac, 1 WidowMine, 0.3 Raven",
        ),
        api.Macro: _build(
            _TERRAN_GROUND, "4 Marine, 3 Marauder, 3 SiegeTank, 2 Medivac, 1 VikingFighter, 1 Thor, 1 Ghost, 0.5 Raven"
        ),
        api.Air: _build(
            f"{_TERRAN}, 150 Factory, 200 Starport, 240 StarportTechLab, 320 Starport,"
            "370 StarportTechLab, 520 FusionCore, 420 BansheeCloak,"
            "700 BattlecruiserEnableSpecializations",
            "4 Marine, 1 Marauder, 4 Banshee, 2 VikingFighter, 5 Battlecruiser, 1 Liberator, 0.5 Raven",
        ),
    },
    RACES["Protoss"]: {
        api.Rush: _build(_PROTOSS_GROUND, "5 Zealot, 3 Stalker, 2 Adept, 2 Immortal, 0.3 Observer"),
        api.Timing: _build(
            _PROTOSS_GROUND, "3 Zealot, 5 Stalker, 2 Adept, 1 Sentry, 2 Immortal, 1 Colossus, 0.3 Observer"
        ),
        api.Power: _build(
            _PROTOSS_GROUND,
            "3 Zealot, 4 Stalker, 1 Sentry, 3 Immortal, 4 Colossus, 1 Disruptor, 1 HighTemplar, 0.3 Observer",
        ),
        api.Macro: _build(
            _PROTOSS_GROUND,
            "3 Zealot, 4 Stalker, 1 Adept, 2 Immortal, 3 Colossus, 2 VoidRay, 2 HighTemplar, 0.3 Observer",
        ),
        api.Air: _build(
            f"{_PROTOSS}, 190 Stargate, 380 Stargate, 500 RoboticsFacility, 540 FleetBeacon",
            "3 Zealot, 2 Stalker, 6 VoidRay, 1 Phoenix, 2 Tempest, 3 Carrier, 0.3 Observer",
        ),
    },
    RACES["Zerg"]: {
        api.Rush: _build(_ZERG_GROUND, "4 Zergling, 2 Baneling, 4 Roach, 1 Hydralisk"),
        api.Timing: _build(_ZERG_GROUND, "1 Zergling, 5 Roach, 2 Ravager, 3 Hydralisk, 1 LurkerMP"),
        api.Power: _build(_ZERG_GROUND, "2 Zergling, 1 Baneling, 4 Roach, 4 Hydralisk, 4 Ultralisk, 1 Infestor"),
        api.Macro: _build(
            _ZERG_GROUND,
            "2 Zergling, 1 Baneling, 4 Roach, 1 Ravager, 4 Hydralisk, 1 Mutalisk, 2 Ultralisk,"
            "1 LurkerMP, 1 Infestor, 1 Viper",
        ),
        api.Air: _build(
            f"{_ZERG}, 140 Lair, 205 Spire, 560 HydraliskDen, 860 GreaterSpire",
            "3 Zergling, 1 Roach, 6 Mutalisk, 1 Corruptor, 3 BroodLord",
        ),
    },
}
