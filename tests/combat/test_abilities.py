from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from s2clientprotocol import error_pb2
from sc2.ids.ability_id import AbilityId as A

from combat.actions import Action, best_legal, carry_out, options
from combat.features import features
from combat.spellbook import BOOK, HIDDEN, MOST_HIDDEN, packing
from combat.uses import USES
from gamedata import traits
from gamedata.abilities.buffs import BANSHEE_CLOAK, FUNGAL
from gamedata.recipes import RESEARCHES
from gamedata.tables import type_id
from gamedata.units import RACES, name_of
from sim import state
from sim.battles import Battles
from tests.fights import decide, fight, orders
from training.arena import Arena
from training.scenarios import Scenario, draw
from training.sites import Field

FIRST, SECOND = Action.FIRST_ABILITY, Action.SECOND_ABILITY
EVERYTHING = frozenset(RESEARCHES)
CROWD = {"Marine": 5, "Ghost": 1, "Marauder": 1, "Thor": 1, "VikingFighter": 1, "Banshee": 1, "PhotonCannon": 1}
IN_COMBAT = [row for row, use in enumerate(USES, 1) if use.health[1] > 0]


def clump(name, x, y, count, **changes):
    return [(name, x + 0.7 * (n % 3), y + 0.7 * (n // 3), changes) for n in range(count)]


def casts(situation, action, ability):
    given = orders(situation, action)
    return given[given["ability"] == ability.value]


@pytest.mark.parametrize("row", IN_COMBAT, ids=lambda row: f"{USES[row - 1].spell.id.name}-{row}")
def test_every_row_of_the_table_is_cast_somewhere_and_the_engine_takes_the_order(row):
    """The caster is tried at many distances from many enemies, whole and hurt."""
    use, enemies = USES[row - 1], [*CROWD, "DarkTemplar"]
    own = {use.spell.caster.value: 1, type_id("Ultralisk"): 1, type_id("Overlord"): 1}
    own |= {kind.value: 1 for kind in use.spell.requires}
    cases = [(enemy, far, life) for enemy in enemies for far in (3, 5, 7.5, 10, 12.5, 14) for life in (1, 0.25)]
    scenarios = [Scenario("", own, {type_id(enemy): 3}, EVERYTHING) for enemy, _, _ in cases]
    arena = Arena.start(scenarios, [0] * len(cases))
    ground = arena.battles.ground._replace(creep=np.ones_like(arena.battles.ground.creep))
    arena = replace(arena, battles=replace(arena.battles, ground=ground))
    units = arena.battles.worlds.units
    (_, far, life), ours = zip(*cases, strict=True), units["owner"] == 1
    caster = ours & (units["type"] == use.spell.caster.value)
    units["x"] = np.where(ours, 40 - 3 * ~caster, 40 + np.array(far)[:, None])
    units["y"], units["energy"], units["stock"] = 40 + 0.1 * units["slot"], 200, 1
    units["life"] *= np.where(caster, np.array(life)[:, None], np.where(ours, 0.5, 1))
    units["shield"] *= ~caster | (np.array(life)[:, None] == 1)
    arena.battles.worlds.players["sees_all"] = True
    arena.battles.advance(0)
    view = arena.views()[0]
    choices = options(view, np.arange(len(BOOK["id"])) == row)
    given = carry_out(view, choices, np.where(view.in_contact, FIRST + use.slot, -1)).orders
    battle, unit = np.nonzero((given["ability"] == BOOK["id"][row]) & (view.own["type"] == use.spell.caster.value))
    assert len(choices.casts) and len(battle)
    given = given[battle, unit]
    slots = given["tag"] >> state.SLOT_SHIFT & state.SLOT_MASK
    results = arena.battles.give(battle, slots, *(given[name] for name in ("ability", "target", "x", "y")))
    assert set(results.tolist()) == {error_pb2.Success}


def test_the_thesis_types_all_have_abilities_and_the_raven_has_its_three():
    casters = {name_of(use.spell.caster.value) for use in USES}
    assert casters >= {"Marine", "Marauder", "Reaper", "Ghost", "Hellion", "SiegeTank", "Cyclone", "WidowMine", "Thor"}
    assert casters >= {"VikingFighter", "Medivac", "Liberator", "Raven", "Banshee", "Battlecruiser"}
    assert len({use.spell for use in USES if use.spell.caster.name == "RAVEN"}) == 3
    assert max(map(len, HIDDEN.values())) == MOST_HIDDEN


def test_a_storm_goes_on_the_densest_clump_that_has_none_of_ours_in_it():
    enemy = clump("Marine", 37, 26, 4) + clump("Marine", 37, 34, 6)
    (storm,) = casts(fight([("HighTemplar", 30, 30)], enemy), FIRST, A.PSISTORM_PSISTORM)
    assert storm["y"] > 33
    (storm,) = casts(fight([("HighTemplar", 30, 30), *clump("Zealot", 37, 34.3, 4)], enemy), FIRST, A.PSISTORM_PSISTORM)
    assert storm["y"] < 28


def test_no_two_casts_go_to_one_target_at_once_or_while_the_first_is_in_the_air():
    infestors, enemy = clump("Infestor", 29, 30, 3), clump("Marine", 37, 26, 6) + clump("Marine", 37, 33, 6)
    first = decide(fight(infestors, enemy), FIRST)
    cast = first.orders[first.orders["ability"] == A.FUNGALGROWTH_FUNGALGROWTH.value]
    assert sorted(cast["y"] > 30) == [False, True]
    assert not options(fight(infestors, enemy, notes=first.notes)).legal[..., FIRST].any()
    assert not options(fight(infestors, clump("Marine", 37, 30, 6, buffs=FUNGAL.bit))).legal[..., FIRST].any()
    cannons = casts(
        fight(clump("Battlecruiser", 28, 30, 3), [("Thor", 37, 30), ("Marine", 37, 32)]), FIRST, A.YAMATO_YAMATOGUN
    )
    assert sorted(cannons["target"]) == [101, 102]


def test_the_ghost_snipes_from_safety_and_cloaks_under_fire():
    assert len(casts(fight([("Ghost", 30, 30)], [("Ultralisk", 39, 30)]), FIRST, A.EFFECT_GHOSTSNIPE)) == 1
    assert len(casts(fight([("Ghost", 30, 30)], [("Hydralisk", 34, 30)]), FIRST, A.BEHAVIOR_CLOAKON)) == 1


def test_a_spell_needs_its_research_its_energy_and_the_games_word():
    def can(name, researched=True, **changes):
        situation = fight([(name, 30, 30, changes)], clump("Marine", 36, 30, 6), researched=researched)
        return options(situation).legal[0, 0, FIRST]

    assert can("HighTemplar") and can("Ravager")
    assert not (can("HighTemplar", researched=False) or can("HighTemplar", energy=74) or can("Ravager", unready=1))


def test_only_the_hurt_blink_away_and_the_rest_fight_on():
    own = [("Stalker", 30, 30, {"shield": 0}), ("Stalker", 30, 32)]
    hurt, whole = orders(fight(own, [("Roach", 34, 31)]), FIRST)
    assert (hurt["ability"], whole["ability"]) == (A.EFFECT_BLINK.value, A.ATTACK.value) and hurt["x"] < 24


@pytest.mark.parametrize("action", set(Action) - {Action.RETREAT})
def test_a_spell_under_way_is_not_interrupted(action):
    own = [("Infestor", 30, 30, {"order": A.NEURALPARASITE_NEURALPARASITE.value})]
    assert orders(fight(own, [("Thor", 37, 30)]), action)["ability"].tolist() == [0]


def test_cloak_is_switched_off_for_the_road_only_if_it_is_on():
    own = fight([("Banshee", 5, 5, {"buffs": BANSHEE_CLOAK.bit}), ("Banshee", 5, 7)], [("Thor", 50, 50)]).own
    assert packing(own).tolist() == [[A.BEHAVIOR_CLOAKOFF.value, 0]]


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1), st.sampled_from(list(Field)))
def test_any_actions_give_finite_features_and_orders_that_the_engine_takes(seed, field):
    rng = np.random.default_rng(seed)
    races = [(str(rng.choice(list(RACES))), str(rng.choice(list(RACES)))) for _ in range(12)]
    arena = Arena.start([draw(rng, pair, 30, (0.9, 1.1), field) for pair in races], list(range(12)))
    results, give = [], Battles.give
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Battles, "give", lambda *args: results.extend(give(*args).tolist()))
        for _ in range(50):
            views = arena.views()
            choices = options(views[0])
            assert all(np.isfinite(column).all() for column in features(views[0], choices).values())
            decision = carry_out(views[0], choices, best_legal(choices.legal, rng.random(choices.legal.shape)))
            assert np.isfinite(decision.orders["x"]).all() and not decision.orders["ability"][~views[0].alive].any()
            assert not (views[0].us.traits & (traits.SUMMONED | traits.DECOY)).any()
            arena.step(views, decision)
    # No observation shows that a unit is silenced or held fast, so a few casts are refused.
    assert results.count(error_pb2.Success) > 0.98 * len(results)
