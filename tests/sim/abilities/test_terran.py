import pytest
from pytest import approx
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2

from gamedata.recipes import RECIPES
from maps.terrain import unpack
from sim import state
from tests.stage import FIELD, HOME, at, health, kind, stage


@pytest.fixture
def game():
    session = stage()
    session.kill(session.all("SCV")[1:])
    session.do(session.all("SCV")[0], "STOP")
    session.fund()
    return session


def bank(game):
    return float(game.game.players["minerals"][1])


def test_repair_takes_the_build_time_and_a_quarter_of_the_price(game):
    tank, worker = game.spawn("SiegeTank", 1, FIELD), game.spawn("SCV", 1, at(1.3))
    assert game.order(worker, "EFFECT_REPAIR", tank) == error.RequiresHealTarget
    tank["life"] = 87.5
    game.do(worker, "SMART", tank, 180)
    assert tank["life"] == approx(131, abs=2)
    game.step(200)
    assert (tank["life"], worker["orders"], bank(game)) == (175, 0, approx(5000 - 150 / 8, abs=0.2))


def test_autocast_can_be_switched_on_for_repair(game):
    tank, worker = game.spawn("SiegeTank", 1, FIELD), game.spawn("SCV", 1, at(3))
    tank["life"] = 100
    game.step(50)
    assert tank["life"] == 100
    toggle = {"toggle_autocast": {"ability_id": 3685, "unit_tags": [int(worker["tag"])]}}
    assert game.ask(action={"actions": [{"action_raw": toggle}]}).action.result == [error.Success]
    game.step(100)
    assert tank["life"] > 110


def test_a_bunker_holds_four_who_shoot_farther_and_outlive_it(game):
    bunker, marines = game.spawn("Bunker", 1, (55.5, 30.5)), game.spawn("Marine", 1, at(-5), 5)
    game.do(marines, "SMART", bunker, 100)
    (shown,) = game.seen("Bunker")
    assert (len(shown.passengers), shown.cargo_space_taken, shown.cargo_space_max) == (4, 4, 4)
    assert len(game.seen("Marine")) == 1
    game.kill([one for one in marines if one["state"] == state.ALIVE])
    target = game.dummy("Thor", (55.5 + 1.8 + 5.8 + 1, 30.5))
    game.step(28)
    assert health(target) <= 400 - 8 * 5 + 1
    game.kill([bunker])
    game.step(2)
    assert len(game.seen("Marine")) == 4


def test_an_empty_bunker_is_unarmed_and_is_salvaged_for_three_quarters(game):
    bunker, enemy = game.spawn("Bunker", 1, (55.5, 30.5)), game.dummy("Marine", at(4))
    game.do(bunker, "SALVAGEEFFECT_SALVAGE", loops=90)
    assert (health(enemy), health(bunker), bank(game)) == (45, 0, 5075)


def test_a_medivac_carries_eight_and_takes_them_down_with_it(game):
    medivac, marauders = game.spawn("Medivac", 1, FIELD), game.spawn("Marauder", 1, at(3), 5)
    game.do(marauders[:4], "SMART", medivac, 60)
    assert game.order(medivac, "LOAD", marauders[4]) == error.NotEnoughRoomToLoadUnit
    assert game.order(marauders[0], "MOVE", HOME) == error.Error
    game.do(medivac, "UNLOADALLAT", at(0, 10), 100)
    out = [unit for unit in game.seen("Marauder") if unit.pos.y > 37]
    assert 1 <= len(out) < 4
    game.kill([medivac])
    game.step(2)
    assert len(game.seen("Marauder")) == 1 + len(out)


def test_a_barracks_leaves_its_addon_and_a_factory_takes_it(game):
    barracks, factory = game.spawn("Barracks", 1, (55.5, 30.5)), game.spawn("FactoryFlying", 1, at(-5))
    game.do(barracks, "BUILD_TECHLAB", loops=410)
    (addon,) = game.all("BarracksTechLab")
    game.do(barracks, "BARRACKSTRAIN_MARINE")
    assert game.order(barracks, "LIFT") == error.CantQueueThatOrder
    game.do(barracks, "CANCEL_LAST")
    assert game.order(factory, "LAND", (55.5, 30.5)) == error.CantBuildLocationInvalid
    game.do(barracks, "LIFT", loops=40)
    assert (kind(barracks), kind(addon)) == ("BarracksFlying", "TechLab")
    assert game.order(barracks, "BARRACKSTRAIN_MARINE") == error.NotSupported
    game.do(barracks, "BUILD_REACTOR", (55.5, 38.5))
    game.do(factory, "LAND", (55.5, 30.5), 300)
    assert (kind(factory), kind(addon), game.seen("Factory")[0].add_on_tag) == (
        "Factory",
        "FactoryTechLab",
        addon["tag"],
    )
    assert (kind(barracks), barracks["y"], len(game.all("BarracksReactor"))) == ("Barracks", 38.5, 1)


def test_a_lowered_depot_is_walked_over_and_cannot_rise_under_an_enemy(game):
    depot = game.spawn("SupplyDepot", 1, FIELD)

    def is_walkable():
        game.observe()
        return unpack(game.ask(game_info={}).game_info.start_raw.pathing_grid)[30, 55]

    assert not is_walkable()
    game.do(depot, "MORPH_SUPPLYDEPOT_LOWER", loops=30)
    enemy = game.dummy("Zergling", FIELD)
    assert is_walkable() and enemy["x"] == FIELD[0]
    game.do(depot, "MORPH_SUPPLYDEPOT_RAISE", loops=30)
    assert kind(depot) == "SupplyDepotLowered"
    game.kill([enemy])
    game.do(depot, "MORPH_SUPPLYDEPOT_RAISE", loops=30)
    assert not is_walkable()


@pytest.mark.parametrize(("target", "damage"), [("Ultralisk", 130), ("Queen", 170)])
def test_snipe_lands_after_two_seconds(game, target, damage):
    ghost, prey = game.caster("Ghost", FIELD), game.dummy(target, at(9))
    full = health(prey)
    game.do(ghost, "EFFECT_GHOSTSNIPE", prey, 30)
    assert health(prey) == full
    game.step(5)
    assert (full - health(prey), ghost["energy"]) == (approx(damage, abs=0.2), approx(150, abs=0.2))


def test_damage_interrupts_a_snipe_and_machines_cannot_be_sniped(game):
    ghost, prey = game.caster("Ghost", FIELD), game.spawn("Marauder", 2, at(6))
    assert game.order(ghost, "EFFECT_GHOSTSNIPE", game.dummy("Hellion", at(8))) == error.CantTargetThatUnit
    game.do(ghost, "EFFECT_GHOSTSNIPE", prey, 40)
    assert (health(prey), ghost["energy"]) == (125, 200)


def test_emp_takes_shields_and_energy_and_exposes(game):
    ghost, archon, templar = (
        game.caster("Ghost", FIELD),
        game.dummy("Archon", at(8)),
        game.dummy("DarkTemplar", at(8, 1.4)),
    )
    sentry = game.dummy("Sentry", at(8, -1.5))
    game.do(ghost, "EMP_EMP", at(8), 14)
    assert (archon["shield"], archon["life"], sentry["life"], sentry["energy"]) == (250, 10, 40, approx(0, abs=0.5))
    assert game.order(ghost, "ATTACK", templar) == error.Success


def test_cloak_needs_its_upgrade_hides_and_drains(game):
    banshee = game.spawn("Banshee", 1, FIELD)
    assert game.order(banshee, "BEHAVIOR_CLOAKON") == error.NotSupported
    game.grant("BansheeCloak")
    game.do(banshee, "BEHAVIOR_CLOAKON", loops=8)
    game.spawn("Thor", 2, at(8))
    game.step(300)
    assert health(banshee) == 140
    game.step(160)
    assert game.seen("Banshee")[0].cloak == raw_pb2.NotCloaked


def test_a_nuke_is_armed_shown_and_lands_after_twenty_seconds(game):
    academy, ghost = game.spawn("GhostAcademy", 1, (25.5, 25.5)), game.caster("Ghost", at(-11))
    game.spawn("Factory", 1, (25.5, 30.5))
    assert game.order(ghost, "TACNUKESTRIKE_NUKECALLDOWN", FIELD) == error.NotSupported
    game.do(academy, "BUILD_NUKE", loops=RECIPES["Nuke"].loops + 5)
    near, far, building = game.dummy("Thor", FIELD), game.dummy("Thor", at(6)), game.spawn("Barracks", 2, (55.5, 34.5))
    game.do(ghost, "TACNUKESTRIKE_NUKECALLDOWN", FIELD, 300)
    assert game.effects() == ["NUKEPERSISTENT"]
    game.step(30)
    assert (health(near), health(far), health(building), academy["stock"]) == (100, 250, 500, 0)


def test_yamato_and_jump_have_their_own_cooldowns(game):
    cruiser, prey = (
        game.caster("Battlecruiser", FIELD, "BattlecruiserEnableSpecializations"),
        game.dummy("Thor", at(10)),
    )
    game.do(cruiser, "YAMATO_YAMATOGUN", prey, 65)
    assert (health(prey), game.order(cruiser, "YAMATO_YAMATOGUN", prey)) == (160, error.Cooldown)
    game.do(cruiser, "EFFECT_TACTICALJUMP", (70.0, 60.0), 30)
    assert (cruiser["x"], cruiser["y"], cruiser["top_speed"]) == (70, 60, 0)


def test_a_cyclone_locks_on_by_itself_and_keeps_firing_as_it_leaves(game):
    cyclone, prey = game.spawn("Cyclone", 1, FIELD), game.dummy("Thor", at(8))
    game.step(8)
    game.do(cyclone, "MOVE", at(-1.5), 100)
    assert health(prey) == approx(400 - 6 * 20, abs=20)
    game.do(cyclone, "MOVE", at(-14), 60)
    left = health(prey)
    game.step(60)
    assert health(prey) == left


def test_a_mine_hides_fires_once_with_splash_and_is_then_seen(game):
    mine = game.spawn("WidowMine", 1, FIELD)
    game.do(mine, "BURROWDOWN", loops=60)
    target, beside = game.dummy("Stalker", at(4)), game.dummy("Zealot", at(5.5))
    game.step(16)
    assert not mine["seen"] & 4
    game.step(100)
    assert (health(target), health(beside), bool(mine["detected"] & 4)) == (0, 150 - 65, True)


def test_a_liberator_shoots_only_into_its_zone(game):
    liberator, inside, outside = (
        game.spawn("Liberator", 1, FIELD),
        game.dummy("Thor", at(8)),
        game.dummy("Thor", at(-4)),
    )
    game.do(liberator, "MORPH_LIBERATORAGMODE", at(5), 30)
    assert game.effects() == ["LIBERATORTARGETMORPHDELAYPERSISTENT"]
    game.step(60)
    assert (health(inside), health(outside), game.effects()) == (326, 400, ["LIBERATORTARGETMORPHPERSISTENT"])


def test_the_ravens_three_spells(game):
    raven, tank = game.caster("Raven", FIELD, "InterferenceMatrix"), game.spawn("SiegeTankSieged", 2, at(9))
    game.do(raven, "EFFECT_INTERFERENCEMATRIX", tank, 10)
    game.do(raven, "EFFECT_ANTIARMORMISSILE", tank, 15)
    game.do(raven, "BUILDAUTOTURRET_AUTOTURRET", at(2), 25)
    (turret,) = game.all("AutoTurret")
    assert (health(tank), health(turret)) == (175 - 19, 100)
    game.step(176)
    assert not game.all("AutoTurret")


def test_a_grenade_is_listed_as_a_unit_and_knocks_back(game):
    reaper, ling = game.caster("Reaper", FIELD), game.dummy("Zergling", at(4.5))
    game.do(reaper, "KD8CHARGE_KD8CHARGE", at(4))
    assert len(game.seen("KD8Charge")) == 1
    game.step(33)
    assert (health(ling), ling["x"] - FIELD[0]) == (approx(30, abs=0.2), approx(5.4, abs=0.05))


def test_a_reaper_jumps_the_cliff_that_a_marine_walks_round(game):
    reaper, marine = (game.spawn(name, 1, (42.0, 32.0)) for name in ("Reaper", "Hellion"))
    game.do([reaper, marine], "MOVE", (32.0, 32.0), 55)
    assert abs(reaper["x"] - 32) < 1 < abs(marine["y"] - 32)


def test_a_supply_drop_adds_eight_once(game):
    orbital, depot = game.caster("OrbitalCommand", (28.5, 28.5)), game.spawn("SupplyDepot", 1, FIELD)
    game.do(orbital, "SUPPLYDROP_SUPPLYDROP", depot, 70)
    assert game.observe().observation.player_common.food_cap == 15 + 15 + 16
    assert game.order(orbital, "SUPPLYDROP_SUPPLYDROP", depot) == error.CantTargetThatUnit


def test_a_sensor_tower_shows_blips(game):
    game.spawn("SensorTower", 1, (55.5, 30.5))
    game.dummy("Marine", at(18))
    blips = [unit for unit in game.observe().observation.raw_data.units if unit.is_blip]
    assert [(unit.pos.x, unit.unit_type, unit.health) for unit in blips] == [(73, 0, 0)]


def test_an_order_can_be_queued_for_the_mode_to_come(game):
    tank = game.spawn("SiegeTankSieged", 1, FIELD)
    assert game.order(tank, "MOVE", at(5)) == error.NotSupported
    game.order(tank, "UNSIEGE_UNSIEGE")
    assert game.order(tank, "MOVE", at(5), queued=True) == error.Success
    game.step(140)
    assert tank["x"] == approx(60, abs=0.1)
