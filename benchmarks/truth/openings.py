"""Openings from replays, given as orders no earlier than the player gave them: medians over players, in %.

A late engine shows in the timings, and a generous one in the income. Where the workers were is not in the data, so
they all mine, and as many take gas as the player's income shows.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId

from benchmarks.truth.figure import Figure, read_rows
from gamedata import traits
from gamedata.abilities.buffs import CHRONO
from gamedata.abilities.protoss import CHRONO_BOOST
from gamedata.abilities.terran import MULE
from gamedata.abilities.zerg import INJECT
from gamedata.recipes import RECIPES, How, Recipe
from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import RACES, TYPES
from maps.board import Board, read_board
from sim import economy, purchases, state
from sim.computer.layout import Layout
from sim.computer.survey import Survey, having, spots
from sim.game import Game

STEP, LONGEST = 4, 6000  # loops
GAS_PER_WORKER = 53  # a minute
WALKING_SPEED = 0.15  # cells a loop, with its detours
Rows = list[dict[str, str]]


@dataclass
class Job:
    recipe: Recipe
    due: int  # the loop at which the player ordered it
    real: int  # the loop of its event: a building's start, or a unit's birth
    site: tuple[float, float] | None = None
    builder: int = -1


def _jobs(rows: Rows) -> list[Job]:
    jobs, single_lings = [], 0
    for row in rows:
        recipe, loop = RECIPES.get(row["what"]), int(row["loop"])
        if recipe and row["event"] == "started":
            jobs.append(Job(recipe, loop, loop))
        elif recipe and row["event"] in ("born", "morphed") and loop >= recipe.loops / 1.5:
            single_lings += recipe.count == 2
            if recipe.count == 1 or single_lings % 2:
                jobs.append(Job(recipe, loop - recipe.loops, loop))
    return sorted(jobs, key=lambda job: job.due)


class Replayer:
    def __init__(self, board: Board, rows: Rows) -> None:
        self.game = Game(board, (RACES[rows[0]["race"]], RACES["Terran"]), 0)
        self.layout, self.jobs = Layout(self.game, 1, np.random.default_rng(0)), _jobs(rows)
        self.mules = [int(row["loop"]) for row in rows if row["what"] == "MULE"]
        stats = [
            (row["loop"], dict(part.split("=") for part in row["what"].split(";")))
            for row in rows
            if row["event"] == "stats"
        ]
        self.stats = {name: np.array([float(one[name]) for _, one in stats]) for name in ("mineral_rate", "gas_rate")}
        self.stats["loop"] = np.array([int(loop) for loop, _ in stats])

    def play(self) -> tuple[list[tuple[int, int]], float]:
        """Our loop and the real one for each event, and our income over the real one."""
        game, waiting, seen, income = self.game, list(self.jobs), defaultdict(list), 0.0
        known = set(game.units[["tag", "type"]][game.of(1)].tolist())
        while game.loop < LONGEST and (
            not income or sum(map(len, seen.values())) < sum(one.recipe.count for one in self.jobs)
        ):
            survey = Survey(game, 1)
            self._work(survey, waiting)
            waiting = self._order(survey, waiting)
            game.advance(STEP)
            for tag, kind in set(game.units[["tag", "type"]][game.of(1)].tolist()) - known:
                known.add((tag, kind))
                seen[kind] += [game.loop] * any(job.recipe.product == kind for job in self.jobs)
            if not income and game.loop >= self.stats["loop"][-1]:
                income = float(game.players["collected_minerals"][1] + game.players["collected_gas"][1])
        pairs = []
        for kind in {job.recipe.product for job in self.jobs}:
            jobs = [job for job in self.jobs if job.recipe.product == kind]
            ours = seen[kind][:: jobs[0].recipe.count] + [LONGEST] * len(jobs)
            pairs += zip(ours, sorted(job.real for job in jobs), strict=False)
        rates = self.stats["mineral_rate"] + self.stats["gas_rate"]
        return pairs, income / (rates[1:] @ np.diff(self.stats["loop"]) / LOOPS_PER_SECOND / 60)

    def _work(self, survey: Survey, waiting: list[Job]) -> None:
        game, hall = self.game, survey.halls[0]
        workers = survey.workers[~np.isin(survey.workers["slot"], [job.builder for job in waiting])]
        patch, orders = hall["rally"][economy.WORKERS], game.orders[workers["slot"], 0]
        refineries = having(survey.structures[survey.structures["built"] >= 1], traits.REFINERY)["tag"]
        gathering = (orders["does"] == state.GATHER) & (workers["orders"] > 0)
        on_gas = gathering & np.isin(orders["target"], refineries)
        wanted = round(np.interp(game.loop + 240, self.stats["loop"], self.stats["gas_rate"]) / GAS_PER_WORKER)
        unladen = gathering & (workers["cargo"] == 0) & (workers["timer"] == 0)
        if on_gas.sum() < min(wanted, 3 * len(refineries)):
            emptiest = refineries[(orders["target"][on_gas, None] == refineries).sum(axis=0).argmin()]
            game.tell(workers["slot"][unladen & ~on_gas][:1], economy.GATHER, emptiest)
        elif on_gas.sum() > wanted + 1:
            game.tell(workers["slot"][unladen & on_gas][:1], economy.GATHER, patch)
        game.tell(workers["slot"][workers["orders"] == 0], economy.GATHER, patch)
        if (
            self.mules
            and game.loop >= self.mules[0]
            and game.tell([hall["slot"]], MULE.id.value, patch)[0] == error.Success
        ):
            self.mules.pop(0)
        idle_queens = survey.own[(survey.own["type"] == INJECT.caster.value) & (survey.own["orders"] == 0)]
        for queen in idle_queens:
            game.tell(
                [queen["slot"]], INJECT.id.value, survey.halls["tag"][abs(spots(survey.halls) - spots(queen)).argmin()]
            )

    def _order(self, survey: Survey, waiting: list[Job]) -> list[Job]:
        """What is short of money holds up all after it."""
        left, broke = [], False
        for job in waiting:
            if job.recipe.how is How.BUILD and job.due - self.game.loop < 700:
                self._send_builder(survey, job, waiting)
            result = self._try(survey, job) if job.due <= self.game.loop + STEP and not broke else error.Error
            broke |= result == error.NotEnoughMinerals
            left += [job] * (result != error.Success)
        return left

    def _send_builder(self, survey: Survey, job: Job, waiting: list[Job]) -> None:
        game, taken = self.game, [one.site for one in waiting if one.site]
        orders = game.pending(1)[1]
        taken += orders[["x", "y"]][orders["does"] == state.BUILD].tolist()
        job.site = job.site or self.layout.site_for(job.recipe.product, survey, taken)
        if job.builder >= 0 or not job.site:
            return
        workers = survey.workers[~np.isin(survey.workers["slot"], [one.builder for one in waiting])]
        workers = workers[(game.orders["does"][workers["slot"], 0] == state.GATHER) & (workers["state"] == state.ALIVE)]
        far = abs(spots(workers) - complex(*job.site)) + 3 * (workers["cargo"] > 0)
        if job.due - game.loop <= (far.min() - TYPES["width"][job.recipe.product] / 2) / WALKING_SPEED:
            job.builder = workers["slot"][far.argmin()]
            game.tell([job.builder], AbilityId.MOVE.value, 0, *job.site)

    def _try(self, survey: Survey, job: Job) -> int:
        game, recipe = self.game, job.recipe
        if recipe.how is How.BUILD:
            if job.builder < 0 or not job.site:
                return error.Error
            geyser = game.sites.geyser_at(*job.site)
            result = purchases.buy(
                game, game.units[job.builder], recipe, game.units["tag"][geyser] * (geyser >= 0), job.site, False
            )
            if result == error.CantBuildLocationInvalid:
                job.site = None
            return result
        makers = [
            game.units[slot] for slot in survey.own["slot"] if recipe in purchases.on_card(game, game.units[slot])
        ]
        results = [purchases.check(game, maker, recipe) for maker in makers]
        able = [maker for maker, result in zip(makers, results, strict=True) if result == error.Success]
        if not able:
            return error.NotEnoughMinerals if error.NotEnoughMinerals in results else error.Error
        maker = min(able, key=lambda one: (game.pending(1)[0] == one["slot"]).sum())
        busy = game.orders[maker["slot"], : maker["orders"]]
        # A unit that was born sooner after the one before than it takes to make had a chrono boost.
        if (busy["loops"] - busy["progress"]).sum() > 40 and not maker["buffs"] & CHRONO.bit:
            game.tell(survey.halls["slot"][survey.halls["energy"].argmax()][None], CHRONO_BOOST.id.value, maker["tag"])
        return purchases.buy(game, maker, recipe, 0, None, False)


def replay_all(real: Path, every: int = 1) -> Iterator[tuple[str, float, float]]:
    """For each player: their race, the mean of our timings over the mean of the real ones, and likewise income."""
    players = defaultdict(list)
    for row in read_rows(real / "openings.csv"):
        players[row["replay"], row["player"]].append(row)
    boards = {path.stem.casefold(): path for path in (real / "captures").glob("*.zip")}
    for rows in [rows for rows in players.values() if _jobs(rows)][::every]:
        path = boards.get(rows[0]["map"].replace(" ", "").casefold(), boards["pylonaie"])
        pairs, income = Replayer(read_board(path), rows).play()
        ours, theirs = np.sum(pairs, axis=0)
        yield rows[0]["race"], ours / theirs, income


def figures(real: Path) -> Iterator[Figure]:
    replayed = list(replay_all(real))
    for race in RACES:
        timings, income = 100 * np.median([rest for one, *rest in replayed if one == race], axis=0)
        yield Figure.near(f"{race}: timings", timings, 100, 0.05)
        yield Figure.near(f"{race}: income", income, 100, 0.05)
    yield Figure(
        "players whose timings are within 5%", 100 * np.mean([abs(one[1] - 1) <= 0.05 for one in replayed]), 100
    )
