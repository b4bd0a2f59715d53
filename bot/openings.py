"""Chooses the plan by its record against this opponent, starting from what the strategy network expects."""

from collections.abc import Mapping, Sequence

from gamedata.choices import OPENINGS, Choice
from macro.plan import Plan
from world.match import About

SCORES = {"Victory": 1.0, "Tie": 0.4, "Defeat": 0.0}
FADING = 0.97  # a game: bots on the ladder change, so old games count for less
HOPE = 0.7  # the score expected of a plan that has not been tried, which counts as one game
SWAY = 0.4  # what it is raised by for an opening that the network is sure of, against one that it rules out
CURIOSITY = 0.25
EARLIEST_TIE = 26_880  # loops: 20 minutes


def _counts(game: About) -> bool:
    """An early tie is a game that was called off."""
    return game.result in SCORES and (game.result != "Tie" or game.loops >= EARLIEST_TIE)


def choose_plan(
    plans: Sequence[Plan],
    race: int,
    enemy_race: int,
    history: Sequence[About],
    prior: Mapping[Choice, float] | None = None,
) -> Plan:
    """Discounted UCB. Of equals the first wins, and a standard plan comes first."""
    ours = sorted((plan for plan in plans if plan.race == race), key=lambda plan: not plan.name.endswith("standard"))
    suited = [plan for plan in ours if enemy_race in plan.against or plan.against == Plan.against] or ours
    finished = [game for game in history if _counts(game) and any(game.plan == plan.name for plan in suited)]

    hopes = {one.name.lower(): HOPE + SWAY * (share - 1 / len(OPENINGS)) for one, share in (prior or {}).items()}

    def promise(plan: Plan) -> float:
        hope = hopes.get(plan.name.rpartition("-")[2], HOPE)
        own = [(FADING**age, SCORES[game.result]) for age, game in enumerate(finished[::-1]) if game.plan == plan.name]
        games = 1 + sum(weight for weight, _ in own)
        return (hope + sum(weight * score for weight, score in own)) / games + CURIOSITY / games**0.5

    return max(suited, key=promise, default=Plan("none", race))
