"""Each race's own ways of working, and the answers that all three share."""

from dataclasses import replace

import numpy as np
import pytest

from combat.odds import Odds, load_odds
from gamedata.abilities.buffs import CHRONO, INJECTED
from gamedata.recipes import RECIPES
from gamedata.tables import type_id
from gamedata.units import RACES, TYPES
from macro import speed_mining
from macro.build_army import ranked
from macro.plan import Plan, Step, built_in, built_in_names
from tests.stage import HOME, PLATEAU, Sandbox, play
from training.odds import ARMIES, as_row

NATURAL = (68.5, 17.5)
IDLE = {name: (Plan("idle", race, most_workers=0, scout_supply=99),) for name, race in RACES.items()}


def test_each_race_has_three_plans_that_reach_a_late_game():
    kinds = ("aggressive", "greedy", "standard")
    assert built_in_names() == sorted(f"{race.lower()}-{kind}" for race in RACES for kind in kinds)
    for plan in map(built_in, built_in_names()):
        names = {step.name for step in plan.steps}
        assert any("Level3" in name for name in names) and plan.attack_upgrade in {"", *names}


def test_speed_mining_pays_but_no_more_than_the_tenth_that_it_does_in_the_game(monkeypatch):
    mined = []
    for most in (0, speed_mining.MOST_WORKERS):
        monkeypatch.setattr(speed_mining, "MOST_WORKERS", most)
        play(session := Sandbox(), 1.5, plans=IDLE["Terran"])
        mined.append(session.game.players["collected_minerals"][1])
    assert 1.01 < mined[1] / mined[0] < 1.1


def test_a_step_gets_what_it_lacks_and_is_logged_against_its_time(logs):
    plan = replace(IDLE["Terran"][0], steps=(Step(12, "Barracks", 30),))
    play(session := Sandbox(lambda game: game.fund(400)), 0.7, plans=(plan,))
    assert session.all("Barracks") and session.all("SupplyDepot")
    assert any(line.startswith("Barracks at supply 12, 0:2") and "(planned: 12, 0:30)" in line for line in logs)


def test_an_upgrade_that_the_balance_lacks_is_skipped():
    class Older(Sandbox):
        def on_data(self, request, response):
            super().on_data(request, response)
            next(one for one in response.upgrades if one.name == "Stimpack").research_time = 0

    plan = replace(IDLE["Terran"][0], steps=(Step(1, "Stimpack"), Step(1, "EngineeringBay")), attack_upgrade="Stimpack")
    assert play(session := Older(lambda game: game.fund(125)), 0.3, plans=(plan,)).errors == 0
    assert session.all("EngineeringBay")


def test_protoss_boosts_and_warps_in():
    def prepare(game):
        game.fund(900, 200)
        game.grant("WarpGateResearch")
        for name, place in {"Pylon": (24.0, 22.0), "Gateway": (27.5, 19.5), "CyberneticsCore": (27.5, 24.5)}.items():
            game.spawn(name, 1, place)

    session, boosted = Sandbox(prepare), []
    play(session, 0.8, lambda _: boosted.append(session.all("Nexus")[0]["buffs"] & CHRONO.bit), race="Protoss")
    assert any(boosted) and session.all("WarpGate") and len(session.all("Stalker") + session.all("Zealot")) >= 2


def test_a_building_that_has_lost_its_power_gets_a_pylon():
    def prepare(game):
        game.spawn("Gateway", 1, (28.5, 28.5))
        game.fund(100)

    play(session := Sandbox(prepare), 0.6, race="Protoss", plans=IDLE["Protoss"])
    assert not session.all("Gateway")[0]["unpowered"]


def test_queens_inject_and_creep_spreads():
    def prepare(game):
        game.spawn("Queen", 1, (22.0, 22.0), 2)

    session, injected = Sandbox(prepare), []
    play(session, 0.9, lambda _: injected.append(session.all("Hatchery")[0]["buffs"] & INJECTED.bit), race="Zerg")
    assert np.mean(np.array(injected) != 0) > 0.8
    assert len(session.all("CreepTumorBurrowed") + session.all("CreepTumor")) >= 2


@pytest.mark.parametrize(("race", "hall"), [("Terran", "CommandCenter"), ("Protoss", "Nexus"), ("Zerg", "Hatchery")])
def test_a_lost_base_is_rebuilt(race, hall):
    def prepare(game):
        game.spawn("EngineeringBay", 1, (28.5, 28.5))
        game.kill(game.all(hall))
        game.fund(450)

    play(session := Sandbox(prepare), 0.5, race=race)
    assert session.all(hall)


def test_workers_run_from_an_army_to_another_base():
    def prepare(game):
        game.spawn("CommandCenter", 1, NATURAL)
        game.dummy("Ultralisk", (24.0, 21.0), 3)

    play(session := Sandbox(prepare), 0.5, plans=IDLE["Terran"])
    assert sum(worker["x"] > 50 for worker in session.all("SCV")) >= 10


def test_workers_mine_far_away_when_their_base_is_dry():
    def prepare(game):
        units = game.game.units
        game.kill(
            [
                one
                for one in units
                if TYPES["contents"][one["type"]] and np.hypot(one["x"] - HOME[0], one["y"] - HOME[1]) < 12
            ]
        )

    play(session := Sandbox(prepare), 1, plans=IDLE["Terran"])
    assert session.game.players["collected_minerals"][1] >= 50


@pytest.mark.parametrize(
    ("race", "answers"),
    [("Terran", "EngineeringBay"), ("Protoss", "Forge Gateway"), ("Zerg", "SpawningPool")],
)
def test_cloak_and_air_call_for_what_answers_them(race, answers):
    def prepare(game):
        game.fund(2000, 500)
        game.spawn("Pylon" if race == "Protoss" else "Medivac", 1, (24.0, 24.0))
        game.dummy("Banshee", PLATEAU, 2)

    play(session := Sandbox(prepare), 0.4, race=race, enemy="Terran", plans=IDLE[race])
    assert all(session.all(name) for name in answers.split())


def test_production_follows_the_enemys_army():
    odds, shares = Odds(ARMIES, load_odds()), {RECIPES[name]: 1 / 3 for name in ("Stalker", "Immortal", "Colossus")}
    own = as_row({type_id("Stalker"): 8, type_id("Immortal"): 3, type_id("Colossus"): 1})

    def best(name):
        return ranked(odds, own, as_row({type_id(name): 40}), shares)[0][0].name

    assert (best("Mutalisk"), best("Zergling")) == ("Stalker", "Colossus")
    assert ranked(odds, own, 0 * own, shares)[0][0].name == "Colossus"


def test_the_odds_know_what_cannot_shoot_back():
    odds = Odds(ARMIES, load_odds())

    def judged(ours, theirs):
        return odds.judge(*(np.repeat(type_id(name), count) for name, count in (ours, theirs)))

    assert judged(("Roach", 20), ("Mutalisk", 10)) + 0.3 < judged(("Hydralisk", 14), ("Mutalisk", 10))
    assert judged(("Marine", 10), ("Marine", 20)) < 0 < judged(("Marine", 20), ("Marine", 10))
