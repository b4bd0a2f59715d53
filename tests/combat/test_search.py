"""Tactical search, and the forward model that it is given."""

import numpy as np
import pytest

from combat.actions import Action
from combat.chooser import Chooser
from combat.search import Search
from gamedata.abilities.buffs import STIM
from gamedata.mistakes import Mistake
from gamedata.tables import type_id
from gamedata.units import TYPES
from ladder.packing import pack
from tests.fights import fight
from tests.stage import FIELD, Sandbox, at, play
from training.arena import Arena
from training.evaluation import fight_out
from training.imagining import imagine
from training.policies import load_policy
from training.scenarios import Scenario


def always(action):
    return Chooser(lambda rows: np.zeros((*rows["count"].shape, 1)) + 0.1 * (np.arange(len(Action)) == action))


def rebuilt(situation, seed=0):
    return imagine(situation, np.array([0]), np.array([seed]))


def test_the_rebuilt_fight_shows_what_the_real_one_did():
    own = [("Marine", 20, 20, {"life": 17, "buffs": STIM.bit}), ("Ghost", 20, 22, {"energy": 33})]
    own += [("Stalker", 21, 24, {"shield": 5, "unready": 1})]
    enemy = [("Roach", 26, 20, {"life": 50, "armor_level": 2}), ("Roach", 26, 22, {"armor_level": 2})]
    real = fight(own, enemy)
    again = rebuilt(real).views()[0]
    for name in ("type", "x", "y", "life", "shield", "energy", "buffs"):
        assert again.own[name] == pytest.approx(real.own[name], abs=0.3), name
    assert again.own["unready"][0, 2] == 1 and again.enemy["armor_level"].tolist() == [[2, 2]]
    assert again.enemy["life"] == pytest.approx(real.enemy["life"], abs=0.3)


def test_more_enemies_are_guessed_only_behind_those_at_the_edge_of_sight():
    own = [("Marine", 20, 15 + y) for y in range(10)]
    assert rebuilt(fight(own, [("Zergling", 23, 20)])).standing.tolist() == [[10, 1]]
    guesses = {int(rebuilt(fight(own, [("Zergling", 29, 20)]), seed).standing[0, 1]) for seed in range(5)}
    assert len(guesses) > 1 and min(guesses) > 10


def test_the_search_sees_neither_the_fog_nor_the_battles_own_random_numbers():
    scenario = Scenario("", {type_id("Marine"): 8, type_id("Marauder"): 2}, {type_id("Zealot"): 5})
    arena, search = Arena.start([scenario], [3]), load_policy("search")
    while (views := arena.views())[0].nearest_gap.min() > 2:
        arena.step(views, always(Action.ATTACK_WEAK)(views[0]))
    before, twin = arena.battles.worlds.units.tobytes(), arena.take(np.array([0]))
    twin.battles.worlds.clock["random"] += 1
    twin.battles.worlds.units["cooldown"][0, 10:] = 9
    ours, theirs = search(views[0]), search(twin.views()[0])
    assert ours.notes["held_for"].all() and ours.orders.tobytes() == theirs.orders.tobytes()
    assert arena.battles.worlds.units.tobytes() == before


def test_it_overrules_a_model_that_stands_and_dies():
    scenarios, stubborn = (
        [Scenario("", {type_id("Stalker"): 4}, {type_id("Zealot"): 6})] * 3,
        always(Action.GROUP_CHANGE),
    )
    alone, searching = (
        fight_out(one, scenarios, [1, 2, 3], longest=40) for one in (stubborn, Search(stubborn, imagine))
    )
    assert searching.lost[:, 0].sum() < alone.lost[:, 0].sum() / 2


def test_a_type_that_the_engine_lacks_is_left_out():
    real = fight([("Marine", 20, 20)], [("Zergling", 22, 20), ("Zergling", 22, 21)])
    real.enemy["type"][0, 1] = stranger = type_id("Archon") + 1 + TYPES["life"][type_id("Archon") + 1 :].argmin()
    assert not TYPES["life"][stranger] and rebuilt(real).standing.tolist() == [[1, 1]]


def test_the_whole_bot_searches_in_a_game():
    def prepare(game):
        game.spawn("Marine", 1, FIELD, 8)
        game.spawn("Roach", 2, at(7), 3)

    held = []
    summary = play(Sandbox(prepare), 0.1, lambda bot: held.append(len(bot.managers.commander._notes)), "search")
    assert summary.errors == 0 and max(held) >= 6


@pytest.mark.parametrize("name", ["search", "Learned:Search", "scripted:search"])
def test_the_ladder_refuses_it(name):
    with pytest.raises(Mistake, match="Numba, which the ladder lacks"):
        pack(name, [], None)
