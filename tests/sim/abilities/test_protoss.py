import pytest
from pytest import approx
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2

from tests.stage import FIELD, HOME, at, health, kind, stage


@pytest.fixture
def game():
    session = stage("Protoss")
    session.fund()
    return session


def test_gateways_turn_into_warp_gates_which_warp_in_on_power_and_then_rest(game):
    game.spawn("Pylon", 1, (24.0, 25.0))
    game.spawn("Pylon", 1, FIELD)
    gates = [game.spawn("Gateway", 1, (x, 28.5)) for x in (22.5, 26.5)]
    game.grant("WarpGateResearch")
    game.step(170)
    assert [kind(gate) for gate in gates] == ["WarpGate"] * 2
    assert game.order(gates[0], "GATEWAYTRAIN_ZEALOT") == error.NotSupported
    assert game.order(gates[0], "WARPGATETRAIN_ZEALOT", at(8)) == error.CantTrainTooFarFromTrainPowerSource
    game.do(gates[0], "WARPGATETRAIN_ZEALOT", (28.0, 24.0))
    game.do(gates[1], "WARPGATETRAIN_ZEALOT", at(3), 82)
    assert [unit.build_progress for unit in game.seen("Zealot")] == [1, approx(80 / 256, abs=0.01)]
    assert game.order(gates[0], "WARPGATETRAIN_ZEALOT", at(-3)) == error.Cooldown
    game.step(370)
    assert game.order(gates[0], "WARPGATETRAIN_ZEALOT", at(3)) == error.CantWarpInUnitsThere
    assert game.order(gates[0], "WARPGATETRAIN_ZEALOT", at(-3)) == error.Success


def test_a_phasing_prism_gives_power(game):
    cannon, prism = game.spawn("PhotonCannon", 1, FIELD), game.spawn("WarpPrism", 1, at(2))
    assert cannon["unpowered"]
    game.do(prism, "MORPH_WARPPRISMPHASINGMODE", loops=30)
    assert not cannon["unpowered"]
    assert [source.radius for source in game.observe().observation.raw_data.player.power_sources] == [3.75]
    game.kill([prism])
    assert cannon["unpowered"]


def test_charge_closes_the_last_four_cells_at_more_than_twice_the_speed(game):
    game.grant("Charge")
    zealot = game.spawn("Zealot", 1, FIELD)
    game.dummy("Thor", at(5.4))
    game.step(8)
    assert zealot["top_speed"] * 16 == approx(3.375 * 2.2)


def test_blink_goes_eight_cells_and_not_up_an_unseen_cliff(game):
    stalker, climber = game.caster("Stalker", FIELD, "BlinkTech"), game.spawn("Stalker", 1, (47.0, 60.0))
    game.do(stalker, "EFFECT_BLINK", at(20))
    assert (stalker["x"], game.order(stalker, "EFFECT_BLINK", FIELD)) == (63, error.Cooldown)
    game.do(climber, "EFFECT_BLINK", (54.0, 60.0), 170)
    assert climber["x"] < 51
    game.spawn("Observer", 1, (47.0, 60.0))
    game.do(climber, "EFFECT_BLINK", (54.0, 60.0))
    assert climber["x"] == 54


def test_guardian_shield_takes_two_from_each_shot(game):
    sentry, zealot = game.caster("Sentry", at(-3)), game.caster("Zealot", FIELD)
    game.do(sentry, "GUARDIANSHIELD_GUARDIANSHIELD")
    game.spawn("Marine", 2, at(4))
    game.step(10)
    assert (health(zealot), game.effects()) == (146, ["GUARDIANSHIELDPERSISTENT"])


def test_a_force_field_holds_back_all_but_the_massive(game):
    game.do(game.caster("Sentry", at(-8)), "FORCEFIELD_FORCEFIELD", FIELD)
    assert len(game.seen("ForceField")) == 1
    zealot = game.spawn("Zealot", 1, at(-3, 0.2))
    game.order(zealot, "MOVE", at(3))
    nearest = min(game.step(1) and abs(complex(zealot["x"], zealot["y"]) - complex(*FIELD)) for _ in range(60))
    assert nearest > 2.1
    game.spawn("Archon", 1, at(1))
    game.step(2)
    assert not game.seen("ForceField")


def test_storms_do_eighty_to_friend_and_foe_and_do_not_stack(game):
    templar = [game.caster("HighTemplar", at(-8, y), "PsiStormTech") for y in (0, 2)]
    foe, friend = game.dummy("Thor", at(0, 1.2)), game.caster("Colossus", at(0, -1.2))
    for one in templar:
        game.order(one, "PSISTORM_PSISTORM", FIELD)
    game.step(10)
    assert game.effects() == ["PSISTORMPERSISTENT"] * 2
    game.step(80)
    assert (400 - health(foe), 350 - health(friend)) == approx((80, 80), abs=0.1)


def test_feedback_burns_energy(game):
    templar, medivac = game.caster("HighTemplar", FIELD), game.dummy("Medivac", at(9))
    assert game.order(templar, "FEEDBACK_FEEDBACK", game.dummy("Marine", at(5))) == error.CantTargetThatUnit
    medivac["energy"] = 200
    game.do(templar, "FEEDBACK_FEEDBACK", medivac)
    assert (health(medivac), medivac["energy"]) == (50, approx(0, abs=0.1))


def test_two_templar_make_one_archon_and_are_no_loss(game):
    templar = [game.spawn(name, 1, at(3 * n)) for n, name in enumerate(("HighTemplar", "DarkTemplar", "HighTemplar"))]
    assert game.order(templar[0], "MORPH_ARCHON") == error.NotSupported
    game.do(templar, "MORPH_ARCHON", loops=40)
    assert [unit.build_progress < 1 for unit in game.seen("Archon")] == [True]
    game.step(192)
    assert ([health(unit) for unit in game.all("Archon")], len(game.seen("HighTemplar"))) == ([approx(360)], 1)
    assert game.observe().observation.score.score_details.lost_vespene.army == 0


def test_a_nova_is_steered_and_dies_with_its_disruptor(game):
    disruptor, marauders = game.spawn("Disruptor", 1, FIELD), game.dummy("Marauder", at(8), 2)
    game.do(disruptor, "EFFECT_PURIFICATIONNOVA", at(8, 8), 6)
    game.do(game.all("DisruptorPhased")[0], "MOVE", at(8), 50)
    assert [health(one) for one in marauders] == [25, 25]
    second = game.spawn("Disruptor", 1, at(0, 3))
    game.do(second, "EFFECT_PURIFICATIONNOVA", at(8), 30)
    game.kill([second])
    game.step(30)
    assert [health(one) for one in marauders] == [25, 25]


def test_a_battery_trades_energy_for_shields(game):
    game.spawn("Pylon", 1, at(-3))
    battery, archon = game.spawn("ShieldBattery", 1, FIELD), game.spawn("Archon", 1, at(5))
    archon["shield"], archon["hurt_at"] = 100, 0
    game.step(100)
    assert (archon["shield"], battery["energy"]) == (approx(260, abs=2), approx(0, abs=0.1))


def test_a_carrier_builds_launches_and_recalls_its_interceptors(game):
    carrier = game.spawn("Carrier", 1, FIELD)
    game.step(4 * 196)
    assert (carrier["stock"], game.game.players["spent_minerals"][1]) == (8, 60)
    prey = game.dummy("Thor", at(9))
    game.step(60)
    assert len(game.seen("Interceptor")) == 8 and health(prey) <= 400 - 8 * 8
    game.kill([prey])
    game.step(60)
    assert (len(game.seen("Interceptor")), carrier["stock"]) == (0, 8)


def test_prismatic_alignment_adds_six_against_armour(game):
    ray, prey = game.caster("VoidRay", FIELD), game.dummy("Thor", at(6))
    game.do(ray, "EFFECT_VOIDRAYPRISMATICALIGNMENT")
    game.do(ray, "ATTACK", prey, 8)
    assert health(prey) == 400 - 15


def test_an_adept_follows_its_shade_unless_that_is_cancelled(game):
    adepts = [game.spawn("Adept", 1, at(0, y)) for y in (0, 5)]
    game.do(adepts, "ADEPTPHASESHIFT_ADEPTPHASESHIFT", at(10), 100)
    game.do(adepts[1], "CANCEL_ADEPTPHASESHIFT", loops=70)
    assert ([round(one["x"]) for one in adepts], game.all("AdeptPhaseShift")) == ([65, 55], [])


def test_a_phoenix_lifts_for_as_long_as_it_stays_at_it(game):
    phoenixes, tank = game.spawn("Phoenix", 1, FIELD, 2), game.dummy("SiegeTank", at(4))
    game.do(phoenixes, "GRAVITONBEAM_GRAVITONBEAM", tank, 40)
    assert game.seen("SiegeTank", raw_pb2.Enemy)[0].is_flying and health(tank) < 175
    game.do(phoenixes, "STOP", loops=12)
    assert not game.seen("SiegeTank", raw_pb2.Enemy)[0].is_flying


def test_an_oracle_needs_its_beam_and_its_ward_freezes(game):
    oracle, marine = game.spawn("Oracle", 1, FIELD), game.dummy("Marauder", at(4))
    game.step(30)
    assert health(marine) == 125
    game.do(oracle, "BEHAVIOR_PULSARBEAMON", loops=16)
    assert health(marine) == 111 and game.seen("Oracle")[0].weapon_cooldown == 0
    game.do(game.caster("Oracle", at(0, 12)), "BUILD_STASISTRAP", at(0, 13), 90)
    frozen = game.dummy("Marine", at(2, 13))
    game.step(16)
    assert frozen["top_speed"] == 0 and game.order(oracle, "ATTACK", frozen) == error.CantTargetThatUnit


def test_an_immortals_barrier_soaks_up_a_hundred(game):
    immortal = game.caster("Immortal", FIELD)
    game.spawn("Marine", 2, at(4))
    game.step(45)
    assert health(immortal) == 294


def test_hallucinations_do_no_harm_take_no_supply_and_are_worth_nothing(game):
    game.do(game.caster("Sentry", FIELD), "HALLUCINATION_STALKER")
    prey = game.dummy("Marine", at(5))
    game.step(60)
    assert [unit.is_hallucination for unit in game.seen("Stalker")] == [True, True]
    assert (health(prey), game.observe().observation.player_common.food_used) == (45, 14)


def test_recall_brings_units_home_and_all_nexuses_share_its_cooldown(game):
    stalker, second = game.spawn("Stalker", 1, FIELD), game.spawn("Nexus", 1, (68.5, 17.5))
    game.do(game.all("Nexus")[0], "EFFECT_MASSRECALL", FIELD, 85)
    assert abs(complex(stalker["x"], stalker["y"]) - complex(*HOME)) < 5
    assert game.order(second, "EFFECT_MASSRECALL", FIELD) == error.Cooldown
