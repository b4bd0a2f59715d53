import numpy as np
import pytest
from sc2.ids.ability_id import AbilityId

from combat.actions import Action, carry_out, options
from combat.features import features
from combat.fight import Fight
from combat.policies import thesis
from gamedata import traits
from gamedata.abilities.buffs import STIM
from gamedata.recipes import upgrade_id
from gamedata.tables import type_id
from gamedata.units import TYPES
from training.arena import MATCHUPS
from world.orders import ATTACK, MOVE
from world.units import UNIT

OPEN = np.ones((64, 64), bool)


def side(first_tag, units):
    rows = np.zeros((1, len(units)), UNIT)
    for index, (name, x, y, *changes) in enumerate(units):
        row, facts = rows[0, index], TYPES[type_id(name)]
        row["tag"], row["type"], row["x"], row["y"], row["radius"] = (
            first_tag + index,
            type_id(name),
            x,
            y,
            facts["radius"],
        )
        row["life"], row["life_max"], row["shield"], row["energy"] = facts["life"], facts["life"], facts["shields"], 50
        row["flying"] = facts["traits"] & traits.FLYING
        for field, value in (changes[0] if changes else {}).items():
            row[field] = value
    return rows


def fight(own, enemy, walkable=OPEN, hazards=(), stim=True):
    """Our tags count from 1 and theirs from 101."""
    upgrades = np.zeros((1, 320), bool)
    upgrades[0, upgrade_id("Stimpack")] = stim
    hazards = np.array(hazards, float).reshape(1, -1, 3)
    return Fight(side(1, own), side(101, enemy), np.array([[60.0, 60.0]]), upgrades, hazards, walkable, MATCHUPS)


def orders(situation, action):
    return carry_out(situation, options(situation), np.where(situation.in_contact, action, -1))[0]


def test_attack_weak_takes_the_lowest_life_per_cost_in_reach_without_overkill():
    marines = [("Marine", 30, 30 + 0.1 * n) for n in range(4)]
    enemies = [
        ("Zergling", 33, 30),
        ("Roach", 34, 30, {"life": 9}),
        ("Mutalisk", 34, 31),
        ("Ultralisk", 42, 30, {"life": 1}),
    ]
    assert orders(fight(marines, enemies), Action.ATTACK_WEAK)["target"].tolist() == [102, 102, 103, 103]
    assert orders(fight([("Marauder", 30, 30)], enemies[::2]), Action.ATTACK_WEAK)["target"].tolist() == [101]


def test_free_summons_do_not_draw_fire():
    situation = fight([("Marine", 30, 30)], [("Broodling", 31, 30), ("Roach", 34, 30)])
    assert orders(situation, Action.ATTACK_WEAK)["target"].tolist() == [102]


@pytest.mark.parametrize(
    ("enemy", "cooldown", "ability"), [("Zealot", 0, ATTACK), ("Zealot", 20, MOVE), ("Stalker", 20, ATTACK)]
)
def test_attack_close_steps_back_only_while_reloading_and_outranging(enemy, cooldown, ability):
    situation = fight([("Marauder", 30, 30, {"cooldown": cooldown})], [(enemy, 36, 30), (enemy, 33, 30)])
    (order,) = orders(situation, Action.ATTACK_CLOSE)
    assert order["ability"] == ability
    assert order["x"] < 29 if ability == MOVE else order["target"] == 102


def test_retreat_leads_away_from_a_lone_enemy_over_walkable_ground():
    own, enemy = [("Marine", 30, 30)], [("Zealot", 32, 30)]
    assert orders(fight(own, enemy), Action.RETREAT)[["x", "y"]].item() == pytest.approx((27, 30))
    walled = OPEN.copy()
    walled[:, :29] = False
    x, y = orders(fight(own, enemy, walled), Action.RETREAT)[["x", "y"]].item()
    assert x >= 29 and abs(y - 30) > 2


@pytest.mark.parametrize("action", Action)
def test_every_action_steps_out_of_a_storm(action):
    (order,) = orders(fight([("Marine", 30, 30)], [("Zealot", 34, 30)], hazards=[(30, 29, 1.5)]), action)
    assert order["ability"] == MOVE and order["y"] > 32


def test_stim_is_for_those_who_have_it_can_bear_it_and_are_not_on_it():
    own = [("Marine", 30, 30), ("Marine", 30, 31, {"life": 15}), ("Marine", 30, 32, {"buffs": STIM.bit})]
    cast = orders(fight(own, [("Roach", 34, 31)]), Action.FIRST_ABILITY)["ability"]
    assert cast.tolist() == [AbilityId.EFFECT_STIM.value, 0, 0]
    assert not options(fight(own, [("Roach", 34, 31)], stim=False)).legal[..., Action.FIRST_ABILITY].any()


def test_a_tank_is_one_group_sieged_or_not():
    situation = fight([("SiegeTank", 30, 30), ("SiegeTankSieged", 30, 32)], [("Roach", 37, 31)])
    assert situation.groups[0].tolist() == [[type_id("SiegeTank")]]
    assert orders(situation, Action.FIRST_ABILITY)["ability"].tolist() == [AbilityId.SIEGEMODE_SIEGEMODE.value, 0]
    assert orders(situation, Action.SECOND_ABILITY)["ability"].tolist() == [0, AbilityId.UNSIEGE_UNSIEGE.value]


def test_no_two_medivacs_heal_one_patient():
    own = [
        ("Medivac", 29, 30),
        ("Medivac", 29, 31),
        ("Medivac", 29, 32),
        ("Marine", 30, 30, {"life": 30}),
        ("Marine", 30, 31, {"life": 9}),
    ]
    healing = orders(fight(own, [("Roach", 35, 31)]), Action.SECOND_ABILITY)[:3]
    assert healing["target"][healing["ability"] == AbilityId.MEDIVACHEAL_HEAL.value].tolist() == [5, 4]


def test_group_change_leaves_orders_standing_and_groups_out_of_contact_pack_up_and_march():
    own = [("Marine", 30, 30, {"order": MOVE}), ("Marauder", 5, 5), ("SiegeTankSieged", 5, 7)]
    given = orders(fight(own, [("Roach", 38, 30)]), Action.GROUP_CHANGE)
    assert given["ability"].tolist() == [0, ATTACK, AbilityId.UNSIEGE_UNSIEGE.value]
    assert given[["x", "y"]][1].item() == (60, 60)


def test_the_thesis_baseline_sends_everyone_at_one_enemy():
    situation = fight(
        [("Marine", 30, 30), ("Marauder", 20, 30)], [("Zergling", 31, 30), ("Roach", 40, 30, {"life": 9})]
    )
    assert thesis(situation).orders["target"].tolist() == [[102, 102]]


def test_features_ignore_padding_and_the_order_of_units():
    own, enemy, nobody = (
        [("Marine", 30, 30), ("Medivac", 28, 30), ("Marine", 31, 32)],
        [("Zealot", 34, 30), ("VoidRay", 37, 31)],
        ("", 0, 0),
    )
    plain, padded = fight(own, enemy), fight([nobody, *own[::-1]], [*enemy[::-1], nobody])
    expected = features(plain, options(plain))
    for name, column in features(padded, options(padded)).items():
        assert np.isfinite(column).all() and column == pytest.approx(expected[name], abs=1e-4), name
