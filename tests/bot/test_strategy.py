"""Rushes, defence, and the memory of opponents."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import numpy as np
import pytest

from bot.openings import choose_plan
from gamedata.choices import COURSES, FIRST_CHOICE, Choice
from gamedata.tables import type_id
from gamedata.units import RACES
from macro.plan import built_in, repertoire
from maps.points import find_points
from maps.practice import build
from models.qmodel import QModel
from tests.stage import FIELD, PLATEAU, Sandbox, play
from world.archive import Archive
from world.match import About, Match
from world.networks import Network
from world.planes import PLANES
from world.rushes import Rush

TERRAN, ZERG = RACES["Terran"], RACES["Zerg"]


@pytest.mark.parametrize(
    ("rush", "name", "place", "count"),
    [
        (Rush.WORKERS, "Drone", PLATEAU, 8),
        (Rush.POOL, "Zergling", PLATEAU, 6),
        (Rush.PROXY, "Barracks", (27.5, 27.5), 1),
        (Rush.CANNONS, "Pylon", (26.0, 24.0), 1),
    ],
)
def test_each_rush_is_recognised(rush, name, place, count):
    def prepare(game):
        game.spawn("Medivac", 1, place)
        game.dummy(name, place, count)

    bots = []
    play(Sandbox(prepare), 0.02, bots.append)
    assert bots[0].managers.strategy.rushes.seen == {rush}


@pytest.mark.parametrize("race", RACES)
def test_workers_tear_down_a_cannon_before_it_is_done(race):
    def prepare(game):
        game.spawn("Pylon", 2, (27.0, 24.0))
        game.game.spawn(type_id("PhotonCannon"), 2, 24.0, 22.0, 640)

    play(session := Sandbox(prepare), 0.5, race=race, enemy="Protoss")
    assert not session.all("PhotonCannon", 2)


def test_a_small_raid_draws_only_part_of_the_army():
    def prepare(game):
        game.spawn("Marine", 1, (30.0, 18.0), 30)
        game.dummy("Zergling", (10.0, 26.0), 2)

    session, near = Sandbox(prepare), []
    play(session, 0.25, lambda _: near.append(sum(one["x"] < 16 and one["y"] > 22 for one in session.all("Marine"))))
    assert not session.all("Zergling", 2) and 1 <= max(near) <= 8


@pytest.mark.parametrize(("roaches", "stance"), [(3, "attacking"), (60, "gathering")])
def test_it_attacks_only_an_army_that_it_expects_to_beat(roaches, stance):
    def prepare(game):
        game.spawn("Marine", 1, PLATEAU, 24)
        game.spawn("Observer", 1, FIELD)
        game.dummy("Roach", (FIELD[0], FIELD[1] - 5), roaches)

    bots, plan = [], replace(built_in("terran-standard"), attack_value=1000, attack_upgrade="")
    play(Sandbox(prepare), 0.03, bots.append, plans=(plan,))
    assert bots[0].managers.strategy.stance.value == stance


def test_the_scout_finds_the_enemy_among_several_starts():
    board, bots = build("Terraces"), []
    bases = [point.position for point in find_points(board.terrain, board.resources)]
    extra = [base for base in bases if min(np.hypot(*np.subtract(board.starts, base).T)) > 60][:2]
    session = Sandbox(board=replace(board, starts=(*board.starts, *extra)))
    play(session, 2.8, bots.append)
    assert len(extra) == 2 and bots[0].managers.knowledge.enemy_home == session.game.starts[2]


def test_random_plays_whichever_race_it_gets(sixfold):
    out = sixfold("play --race random --map Sandbox --minutes 0.05 --games 6 --seed 1")[1]
    assert all(f"{race.lower()}-standard" in out for race in RACES) and "opponent" in out


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("weakness", ["aggressive", "greedy", "standard"])
def test_the_choice_of_plan_converges_on_an_opponents_weakness(weakness, seed):
    rng, history = np.random.default_rng(seed), []
    for _ in range(60):
        plan = choose_plan(repertoire(), TERRAN, ZERG, history)
        won = rng.random() < (0.85 if plan.name.endswith(weakness) else 0.25)
        history.append(About(plan=plan.name, result="Victory" if won else "Defeat"))
    assert history[0].plan == "terran-standard"
    assert sum(game.plan.endswith(weakness) for game in history[20:]) >= 30


def test_a_plan_is_chosen_only_for_its_match_ups():
    general, special = (plan for plan in repertoire() if plan.name in ("terran-aggressive", "terran-standard"))
    plans = [general, replace(special, against=frozenset({ZERG}))]
    assert [choose_plan(plans, TERRAN, enemy, []).name for enemy in (ZERG, TERRAN, 4)] == [
        special.name,
        *[general.name] * 2,
    ]


@pytest.mark.parametrize(("options", "plan"), [("--seed 1", "standard"), ("", "aggressive")])
def test_a_defeat_changes_the_plan_unless_a_seed_asks_for_the_same_game(sixfold, tmp_path, options, plan):
    lost = About(opponent="Hard", plan="terran-standard", result="Defeat")
    Match(lost).save(Archive(tmp_path / "user data").new_match_path(datetime.now(UTC), "Hard"))
    assert f"terran-{plan}" in sixfold(f"play --map Sandbox --minutes 0.01 {options}")[1]


def adviser(*liked):
    """A strategy network that always says the same."""
    biases = 3.0 * np.isin(np.arange(len(Choice)), liked)
    return Network(QModel(PLANES[:1], ((np.zeros((1, 1, 1, len(Choice))), biases),), {}))


def test_the_network_picks_the_opening_until_the_record_knows_better(tmp_path):
    loadout = {"strategist": adviser(Choice.GREEDY), "archive": Archive(tmp_path), "opponent": "them"}
    assert play(Sandbox(), 0.01, **loadout).plan == "terran-greedy"
    for _ in range(2):
        lost = About(opponent="them", plan="terran-greedy", result="Defeat")
        Match(lost).save(Archive(tmp_path).new_match_path(datetime.now(UTC), "them"))
    assert play(Sandbox(), 0.01, **loadout).plan == "terran-standard"


@pytest.mark.parametrize("course", COURSES)
def test_the_bot_carries_out_the_networks_course(course):
    def prepare(game):
        game.game.clock["loop"] = FIRST_CHOICE
        game.spawn("Marine", 1, PLATEAU, 24)
        game.fund(600, 0)

    bots, plans = [], (replace(built_in("terran-standard"), steps=(), mix=()),)
    play(Sandbox(prepare), FIRST_CHOICE / 1344 + 0.5, bots.append, plans=plans, strategist=adviser(course))
    assert bots[0].managers.strategy.is_offensive == (course is Choice.ATTACK)
    assert len(bots[0].managers.knowledge.halls) == 1 + (course is Choice.EXPAND)


def test_the_chance_of_winning_is_recorded_and_follows_the_game(tmp_path):
    def prepare(owner, game):
        game.game.clock["loop"] = 9 * 1344
        game.spawn("Overlord", 1, PLATEAU)
        game.dummy("Roach", PLATEAU, 25, owner)

    for owner in (1, 2):
        play(Sandbox(partial(prepare, owner)), 9.1, race="Zerg", replay=tmp_path / f"{owner}.npz")
    ahead, behind = (Match.load(tmp_path / f"{owner}.npz")["chances"]["chance"] for owner in (1, 2))
    assert len(ahead) == 2 and ahead[0] > behind[0] + 0.1
