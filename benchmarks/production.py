"""Learned production against a plan's fixed mix: `python -m benchmarks.production [SEED]`.

Both spend the same on an army of the standard plan's units, having seen a drawn enemy army, and then fight it.
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np

from cli.console import compile_engine, print_table
from cli.evaluate import span, trade
from combat.odds import Odds, load_odds
from combat.policies import load_policy
from gamedata.recipes import RECIPES
from gamedata.units import RACES, TYPES
from macro.build_army import ranked
from macro.plan import built_in
from training.armies import Army, worth
from training.evaluation import evaluate
from training.odds import ARMIES, as_row
from training.scenarios import draw, draw_field

BATTLES = 300
ODDS = Odds(ARMIES, load_odds())


def produce(race: str, budget: float, enemy: np.ndarray) -> Army:
    shares, army = {RECIPES[name]: share for name, share in built_in(f"{race.lower()}-standard").mix}, Counter[int]()
    while affordable := [one for one in shares if TYPES["value"][one.product] <= budget - worth(army)]:
        own = as_row(army) if army else 0 * enemy
        army[next(one for one, _ in ranked(ODDS, own, enemy, shares) if one in affordable).product] += 1
    return army


def main(seed: int) -> None:
    compile_engine()
    rows = []
    for race in RACES:
        rng = np.random.default_rng([seed, RACES[race]])
        drawn = [
            draw(rng, (race, enemy), rng.uniform(20, 60), (1.05, 1.25), draw_field(rng))
            for enemy in list(RACES) * (BATTLES // 3)
        ]
        fixed, learned = (
            evaluate(
                load_policy("learned"),
                [[replace(one, own=produce(race, worth(one.own), as_row(one.enemy) * sees)) for one in drawn]],
                seed,
                -1,
            )[0]
            for sees in (0, 1)
        )
        edge = (learned.trade_ratio or 0) / (fixed.trade_ratio or 1)
        rows.append(
            (
                race,
                trade(fixed),
                trade(learned),
                f"{edge:.2f}x{span(learned.edge_over(fixed))}",
                f"{fixed.win_rate:.0%}",
                f"{learned.win_rate:.0%}",
            )
        )
    print_table("On the practice engine", ["race", "fixed", "learned", "edge", "wins, fixed", "learned"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
