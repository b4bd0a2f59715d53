"""How the real game behaves, as far as a client can tell. Shots and their timing are in `test_weapons`."""

from dataclasses import replace

import numpy as np
import pytest
from s2clientprotocol import common_pb2, raw_pb2
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import sc2api_pb2 as api

from gamedata.tables import type_id
from gamedata.units import footprint
from maps.terrain import unpack
from sim.computer.player import Computer
from sim.protocol.room import LADDER_BUILD
from tests.stage import FIELD, HOME, PLATEAU, Sandbox, at, duel, health, play, stage


def test_an_order_acts_after_one_loop_and_shows_under_its_specific_id():
    game = stage()
    marine = game.spawn("Marine", 1, FIELD)
    assert game.order(marine, "ATTACK", (60.0, 30.0)) == error.Success
    assert not game.seen("Marine")[0].orders
    game.step(1)
    assert (game.seen("Marine")[0].orders[0].ability_id, marine["x"]) == (23, FIELD[0])
    assert {worker.orders[0].ability_id for worker in game.seen("SCV")} == {295}


def test_a_train_order_to_several_buildings_runs_once():
    game = stage()
    game.fund(500)
    assert (
        game.order([game.spawn("Barracks", 1, (x, 28.5)) for x in (22.5, 28.5)], "BARRACKSTRAIN_MARINE")
        == error.Success
    )
    game.step(410)
    assert len(game.seen("Marine")) == 1


def test_a_snapshot_has_no_contents_and_another_tag():
    game = stage()
    (before,) = [unit for unit in game.seen("MineralField", raw_pb2.Neutral) if (unit.pos.x, unit.pos.y) == (75, 17.5)]
    assert (before.display_type, before.mineral_contents, before.health) == (raw_pb2.Snapshot, 0, 0)
    worker = game.spawn("SCV", 1, (70.0, 18.0))
    (after,) = [unit for unit in game.seen("MineralField", raw_pb2.Neutral) if unit.pos == before.pos]
    assert (after.display_type, after.mineral_contents) == (raw_pb2.Visible, 1800)
    assert game.order(worker, "HARVEST_GATHER", before.tag) == error.Error
    assert game.order(worker, "HARVEST_GATHER", after.tag) == error.Success


def test_a_worker_inside_a_refinery_vanishes():
    game = stage()
    game.order(game.all("SCV")[0], "HARVEST_GATHER", game.spawn("Refinery", 1, (10.5, 22.5)))
    assert {game.step(8) and len(game.seen("SCV")) for _ in range(30)} == {11, 12}
    assert game.observe().observation.player_common.vespene > 0


def test_a_building_that_dies_in_the_fog_stays_a_snapshot_until_its_ground_is_seen():
    game = stage()
    depot, scout = game.spawn("SupplyDepot", 2, FIELD), game.spawn("Marine", 1, (50.0, 30.0))
    game.observe()
    game.kill([scout])
    game.observe()
    game.kill([depot])
    assert not game.observe().observation.raw_data.event.dead_units
    assert [unit.display_type for unit in game.seen("SupplyDepot", raw_pb2.Enemy)] == [raw_pb2.Snapshot]
    game.spawn("Marine", 1, (50.0, 30.0))
    assert not game.seen("SupplyDepot", raw_pb2.Enemy)


def test_enemies_hide_orders_and_cooldown_and_cannot_be_commanded():
    game = stage()
    enemy = game.spawn("Marauder", 2, FIELD)
    game.spawn("Marauder", 1, (58.0, 30.0))
    game.step(8)
    (theirs,), (ours,) = game.seen("Marauder", raw_pb2.Enemy), game.seen("Marauder")
    assert ours.weapon_cooldown > 0
    assert not theirs.weapon_cooldown and not theirs.orders and not theirs.engaged_target_tag
    assert game.order(enemy, "MOVE", HOME) == error.YouCantControlThatUnit


def test_an_undetected_enemy_is_listed_without_health_until_it_is_scanned():
    game = stage(enemy="Protoss")
    observer, marine = game.spawn("Observer", 2, FIELD), game.spawn("Marine", 1, FIELD)
    assert [(unit.health, unit.cloak) for unit in game.seen("Observer", raw_pb2.Enemy)] == [(0, raw_pb2.Cloaked)]
    assert game.order(marine, "ATTACK", observer) == error.MustTargetVisibleUnit
    assert game.order(game.spawn("OrbitalCommand", 1, (28.5, 28.5)), "SCANNERSWEEP_SCAN", FIELD) == error.Success
    game.step(180)
    assert not game.seen("Observer", raw_pb2.Enemy)


def test_a_planned_building_is_a_paid_placeholder_and_is_refunded_if_its_site_proves_blocked():
    game = stage()
    game.kill(game.all("SCV")[1:])
    game.fund(100)
    game.spawn("Overlord", 2, HOME)
    game.spawn("SupplyDepot", 2, FIELD)
    assert game.order(game.all("SCV")[0], "TERRANBUILD_SUPPLYDEPOT", FIELD) == error.Success
    game.step(2)
    assert [unit.display_type for unit in game.seen("SupplyDepot")] == [raw_pb2.Placeholder]
    assert game.game.players["minerals"][1] == 0
    game.step(400)
    observed = game.observe()
    assert [one.result for one in observed.action_errors] == [error.CantBuildLocationInvalid]
    assert observed.observation.player_common.minerals == 100


def test_the_pathing_grid_respects_fog_and_the_placement_grid_ignores_buildings():
    raw = stage().ask(game_info={}).game_info.start_raw
    pathing, placement = unpack(raw.pathing_grid), unpack(raw.placement_grid)
    assert (pathing[18, 17], pathing[69, 70], placement[18, 17]) == (False, True, True)
    assert [(start.x, start.y) for start in raw.start_locations] == [(70.5, 69.5)]


def test_high_ground_is_not_seen_from_below_without_a_spotter():
    game = stage()
    marine, enemy = game.spawn("Marauder", 1, (47.0, 60.0)), game.spawn("Marine", 2, (52.0, 60.0))
    game.step(24)
    assert marine["life"] < 125
    assert [(unit.display_type, unit.health) for unit in game.seen("Marine", raw_pb2.Enemy)] == [(raw_pb2.Snapshot, 0)]
    assert game.order(marine, "ATTACK", enemy) == error.Error
    game.spawn("Medivac", 1, (47.0, 60.0))
    assert [unit.display_type for unit in game.seen("Marine", raw_pb2.Enemy)] == [raw_pb2.Visible]


def test_an_order_acts_after_two_loops_between_bots():
    host, guest = duel()
    worker = host.all("SCV")[0]
    host.order(worker, "MOVE", PLATEAU)
    shown = []
    for _ in range(2):
        guest.step(1)
        host.step(1)
        shown += [unit.orders[0].ability_id for unit in host.seen("SCV") if unit.tag == worker["tag"]]
    assert shown == [295, 16]


@pytest.mark.parametrize(
    ("name", "sent", "shown"),
    [
        ("SCV", "MOVE", 16),
        ("SCV", "MOVE_MOVE", 16),
        ("Barracks", "BUILD_TECHLAB", 421),
        ("Barracks", "BUILD_TECHLAB_BARRACKS", 421),
    ],
)
def test_generic_and_specific_ids_are_both_accepted(name, sent, shown):
    game = stage()
    game.fund()
    unit = game.spawn(name, 1, (55.5, 30.5))
    game.do(unit, sent, HOME if name == "SCV" else None)
    assert [one.orders[0].ability_id for one in game.seen(name) if one.tag == unit["tag"]] == [shown]


def test_enemies_show_energy_buffs_facing_and_upgrades_but_no_cargo_addon_or_rally():
    game = stage()
    game.caster("Raven", at(0, 3))
    game.game.players["minerals"][2] = game.game.players["gas"][2] = 500
    medivac, marine, barracks = (
        game.dummy("Medivac", FIELD),
        game.dummy("Marine", FIELD),
        game.spawn("Barracks", 2, (58.5, 33.5)),
    )
    game.grant("TerranVehicleAndShipArmorsLevel1", 2)
    barracks["partner"] = game.spawn("BarracksTechLab", 2, (61.0, 33.0))["tag"]
    game.game.tell([barracks["slot"]], 1, 0, *HOME)
    game.game.tell([marine["slot"]], 1, medivac["tag"])
    game.game.tell([medivac["slot"]], 2116)
    game.step(8)
    (ship,), (building,) = game.seen("Medivac", raw_pb2.Enemy), game.seen("Barracks", raw_pb2.Enemy)
    assert medivac["load"] == 1 and barracks["rally_x"][0]
    assert (int(ship.energy), 89 in ship.buff_ids, ship.facing > 0, ship.armor_upgrade_level) == (50, True, True, 1)
    assert not (ship.passengers or ship.cargo_space_taken or building.add_on_tag or building.rally_targets)


def test_a_random_opponents_race_is_learnt_only_on_sight():
    game = Sandbox()
    game.ask(create_game={"player_setup": [{"type": api.Participant}, {"type": api.Computer, "race": "Random"}]})
    game.ask(join_game={"race": "Random"})
    ours, theirs = game.ask(game_info={}).game_info.player_info
    assert (theirs.race_requested, theirs.HasField("race_actual")) == (common_pb2.Random, False)
    assert ours.race_actual == game.game.races[1]


def test_a_morph_keeps_the_tag_and_a_drones_building_does_not():
    game = stage("Zerg")
    game.fund()
    drone, roach = game.all("Drone")[0], game.spawn("Roach", 1, FIELD)
    tags = int(drone["tag"]), int(roach["tag"])
    game.spawn("Overlord", 1, HOME)
    game.spawn("RoachWarren", 1, (20.5, 25.5))
    game.order(drone, "ZERGBUILD_SPAWNINGPOOL", (24.5, 22.5))
    game.do(roach, "MORPHTORAVAGER_RAVAGER", loops=280)
    assert game.seen("SpawningPool")[0].tag != tags[0] and game.seen("Ravager")[0].tag == tags[1]


def test_prices_in_the_data_are_cumulative():
    costs = {unit.name: unit.mineral_cost for unit in stage().ask(data={}).data.units}
    assert (costs["OrbitalCommand"], costs["SpawningPool"]) == (550, 250)


def test_a_building_is_refunded_in_full_if_never_started_and_three_quarters_on_cancel():
    game = stage()
    game.kill(game.all("SCV")[1:])
    game.fund(100)
    worker, player = game.all("SCV")[0], game.game.players[1]
    game.do(worker, "TERRANBUILD_SUPPLYDEPOT", PLATEAU)
    assert game.order(worker, "TERRANBUILD_SUPPLYDEPOT", FIELD) == error.NotEnoughMinerals
    game.do(worker, "STOP")
    assert player["minerals"] == 100
    game.do(worker, "TERRANBUILD_SUPPLYDEPOT", PLATEAU, 200)
    game.do(game.all("SupplyDepot")[0], "CANCEL")
    assert (player["minerals"], game.all("SupplyDepot")) == (75, [])


@pytest.mark.parametrize(
    ("blocker", "result"), [((58.0, 30.0), error.CantBuildLocationInvalid), ((58.0, 32.0), error.Success)]
)
def test_an_addon_needs_two_by_two_beside_its_building(blocker, result):
    game = stage()
    game.fund()
    game.spawn("SupplyDepot", 1, blocker)
    assert game.order(game.spawn("Barracks", 1, (55.5, 30.5)), "BUILD_REACTOR") == result


def test_creep_and_power_have_their_own_errors():
    zerg, protoss = stage("Zerg"), stage("Protoss")
    for game in (zerg, protoss):
        game.fund()
    assert zerg.order(zerg.all("Drone")[0], "ZERGBUILD_SPAWNINGPOOL", FIELD) == 49
    assert protoss.order(protoss.all("Probe")[0], "PROTOSSBUILD_GATEWAY", PLATEAU) == 50


def test_the_data_lists_no_weapon_for_some_fighters_and_gives_rates_per_sixteen_loops():
    units = {unit.name: unit for unit in stage().ask(data={}).data.units}
    unlisted = (
        "Baneling",
        "Bunker",
        "Carrier",
        "Sentry",
        "VoidRay",
        "WidowMineBurrowed",
        "Disruptor",
        "Battlecruiser",
        "Oracle",
    )
    assert not any(units[name].weapons for name in unlisted)
    assert (units["Marine"].movement_speed, units["Marine"].weapons[0].speed) == pytest.approx((2.25, 0.8608))


def test_the_order_of_updates_is_shuffled():
    game, first = stage(), set()
    marines = [game.spawn("Marine", 1, at(0, y)) for y in (0, 2)]
    for _ in range(12):
        for marine in marines:
            marine["cooldown"], marine["facing_x"], marine["facing_y"] = 0, 1, 0
        ling = game.dummy("Zergling", at(4, 1))
        ling["life"] = 5
        game.order(marines, "ATTACK", ling)
        game.step(30)
        first.add(int(game.game.worlds.missiles["source"][0, 0]))
    assert len(first) == 2


def test_units_turn_and_accelerate():
    game = stage()
    cruiser, thor = game.spawn("Battlecruiser", 1, FIELD), game.spawn("Thor", 1, at(3))
    game.do([cruiser, thor], "MOVE", at(0, 20), 5)
    assert thor["y"] == FIELD[1]
    game.step(10)
    assert 0 < cruiser["speed"] < cruiser["top_speed"] / 2


def test_cooldowns_show_only_in_a_query_and_a_carriers_weapon_shows_none():
    game = stage()
    medivac, carrier = game.spawn("Medivac", 1, FIELD), game.spawn("Carrier", 1, FIELD)
    game.dummy("Thor", at(6))

    def can_boost():
        asked = game.ask(query={"abilities": [{"unit_tag": int(medivac["tag"])}]}).query.abilities[0]
        return 2116 in {one.ability_id for one in asked.abilities}

    assert can_boost()
    game.do(medivac, "EFFECT_MEDIVACIGNITEAFTERBURNERS", loops=6)
    assert not can_boost() and not game.observe().observation.abilities
    assert carrier["cooldown"] > 0 and game.seen("Carrier")[0].weapon_cooldown == 0


def test_the_ladders_build_marks_an_unseen_attacker_on_high_ground_as_visible():
    game = Sandbox()
    game.room.build = LADDER_BUILD
    game.start()
    marauder, enemy = game.spawn("Marauder", 1, (47.0, 60.0)), game.spawn("Marine", 2, (52.0, 60.0))
    game.step(24)
    assert game.ask(ping={}).ping.base_build == LADDER_BUILD
    assert [unit.display_type for unit in game.seen("Marine", raw_pb2.Enemy)] == [raw_pb2.Visible]
    assert unpack(game.observe().observation.raw_data.map_state.visibility)[60, 52] == 0
    assert game.order(marauder, "ATTACK", enemy) == error.Error


def test_some_effects_arrive_as_units_and_so_do_things_that_cost_nothing():
    game = stage("Zerg")
    game.order(game.caster("Sentry", FIELD), "FORCEFIELD_FORCEFIELD", at(5))
    game.order(game.caster("Reaper", FIELD), "KD8CHARGE_KD8CHARGE", at(-4))
    game.order(game.caster("Overseer", FIELD), "SPAWNCHANGELING_SPAWNCHANGELING")
    game.do(game.caster("Adept", FIELD), "ADEPTPHASESHIFT_ADEPTPHASESHIFT", at(0, 9))
    costs = {unit.name: unit.mineral_cost for unit in game.ask(data={}).data.units}
    for name in ("ForceField", "KD8Charge", "Changeling", "AdeptPhaseShift", "Larva"):
        assert game.seen(name) and costs[name] == 0


def test_miners_move_to_free_patches_by_themselves():
    game = stage()
    workers = game.all("SCV")
    game.do(workers, "HARVEST_GATHER", int(game.all("CommandCenter")[0]["rally"][1]), 400)
    assert len({int(game.game.orders["target"][worker["slot"], 0]) for worker in workers}) == 8


def test_without_a_rally_point_a_unit_comes_out_to_the_south_west_wall_or_no_wall():
    game = stage()
    game.fund()
    game.do(game.spawn("Barracks", 1, (55.5, 30.5)), "BARRACKSTRAIN_MARINE", loops=405)
    assert game.seen("Marine")[0].pos.y < 29 and game.seen("Marine")[0].pos.x < 55.5


def test_plates_block_building_but_not_walking_and_diagonal_rocks_are_not_square():
    game = stage()
    game.fund()
    game.spawn("UnbuildablePlatesDestructible", 0, FIELD)
    marine = game.spawn("Marine", 1, at(-3))
    assert game.order(game.all("SCV")[0], "TERRANBUILD_SUPPLYDEPOT", FIELD) == error.CantBuildLocationInvalid
    game.do(marine, "MOVE", FIELD, 40)
    assert (marine["x"], marine["y"]) == pytest.approx(FIELD, abs=0.06)
    rocks = footprint(type_id("DestructibleRockEx1DiagonalHugeBLUR"))
    assert np.trace(rocks) > np.trace(rocks[::-1])


def test_rocks_bar_the_way_until_they_are_shot_down():
    game = stage()
    rocks, thors = game.spawn("DestructibleRockEx16x6", 0, (39.0, 22.0)), game.spawn("Thor", 1, (46.0, 22.0), 4)

    def walk():
        game.observe()
        ends = {"start_pos": {"x": 50, "y": 22}, "end_pos": {"x": 28, "y": 22}}
        return game.ask(query={"pathing": [ends]}).query.pathing[0].distance

    assert walk() == 0
    game.do(thors, "ATTACK", rocks, 260)
    assert health(rocks) == 0 and walk() == pytest.approx(22, abs=1)


def test_a_watchtower_sees_for_whoever_stands_beside_it():
    game = stage()
    game.game.towers = [game.spawn("XelNagaTower", 0, FIELD)["slot"]]
    game.dummy("Marine", at(20))
    scout = game.caster("Marine", at(-2))
    game.step(40)
    assert game.seen("Marine", raw_pb2.Enemy)
    game.do(scout, "MOVE", at(-8), 60)
    assert not game.seen("Marine", raw_pb2.Enemy)


class Retail(Sandbox):
    """Starts with 8 workers, numbers abilities and types in its own way, and has a type that the library lacks."""

    def on_create_game(self, request, response):
        super().on_create_game(request, response)
        self.room.setup = replace(self.setup, workers=8)

    def on_data(self, request, response):
        super().on_data(request, response)
        response.units.add(unit_id=2046, name="Novelty", available=True)
        for unit in response.units:
            unit.unit_id, unit.ability_id = unit.unit_id + 1, unit.ability_id and unit.ability_id + 2
            unit.unit_alias, unit.tech_requirement = (
                one and one + 1 for one in (unit.unit_alias, unit.tech_requirement)
            )
            unit.tech_alias[:] = [one + 1 for one in unit.tech_alias]
        for ability in response.abilities:
            ability.ability_id += 2
            ability.remaps_to_ability_id += 2 * bool(ability.remaps_to_ability_id)

    def on_observation(self, request, response):
        super().on_observation(request, response)
        response.observation.raw_data.units.add(unit_type=2046, tag=5, alliance=raw_pb2.Neutral, pos={"x": 50, "y": 50})
        for unit in response.observation.raw_data.units:
            unit.unit_type += 1
            for order in unit.orders:
                order.ability_id += 2

    def take(self, message):
        request = api.Request.FromString(message)
        for one in (*(action.action_raw.unit_command for action in request.action.actions), *request.query.placements):
            one.ability_id -= 2
        super().take(request.SerializeToString())


def test_the_bot_plays_a_game_with_other_ids_and_eight_workers():
    first = []
    summary = play(game := Retail(), 2.5, lambda bot: first.append(len(bot.workers)))
    assert (summary.errors, first[0]) == (0, 8)
    assert len(game.all("SCV")) >= 15 and game.all("Barracks")


def test_the_bot_plays_on_among_all_that_the_engine_can_show_it():
    def prepare(game):
        for index, name in enumerate(
            ("Sentry", "Reaper", "Viper", "Carrier", "SwarmHostMP", "BroodLord", "HighTemplar")
        ):
            game.caster(name, at(0, index))["owner"] = 2
        for name in ("LurkerMP", "WidowMine", "Liberator", "Disruptor", "Ravager", "Infestor", "Ghost", "Phoenix"):
            game.spawn(name, 2, at(2))["energy"] = 200 * (name in ("Infestor", "Ghost", "Phoenix"))
        game.spawn("Marine", 1, at(-9), 40)
        game.spawn("Medivac", 1, at(-9), 4)
        game.spawn("SensorTower", 1, (30.5, 30.5))
        game.room.computer = Computer(game.game, 2, api.VeryHard, api.Rush, np.random.default_rng(0))

    session = Sandbox(prepare)
    session.room.build = LADDER_BUILD
    summary = play(session, 1)
    assert summary.errors == 0 and summary.lost_value > 500
