"""Warp gates: which are ready, and where their units appear."""

import numpy as np

from gamedata import traits
from gamedata.recipes import RECIPES, How, Recipe
from gamedata.tables import select
from gamedata.units import TYPES
from maps.terrain import HEIGHT_PER_LEVEL, Point
from world.frame import at
from world.knowledge import Knowledge
from world.units import distance_to, is_within

WARPS = {recipe.product: recipe for recipe in RECIPES.values() if recipe.how is How.WARP}
WARP_GATE, RESEARCH = RECIPES["WarpZealot"].maker, RECIPES["WarpGateResearch"].product
QUICK_WITHIN = 8  # cells from a pylon to a town hall or a warp gate
ELBOW_ROOM = 1.6
_AROUND = np.array([complex(x, y) for x in range(-5, 6) for y in range(-5, 6) if 2 < abs(complex(x, y)) < 5.5])


class Warping:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.rally = knowledge.home
        self.resting: dict[int, int] = {}  # by gate, until which loop: observations show no cooldowns

    def instead_of(self, recipe: Recipe) -> Recipe:
        """Once the research is done nothing more is trained at a gateway, which then turns into a warp gate."""
        warps = recipe.how is How.TRAIN and recipe.product in WARPS and RESEARCH in self.knowledge.frame.upgrades
        return self.knowledge.catalog.recipes[WARPS[recipe.product].name] if warps else recipe

    def is_ready(self, gate: int) -> bool:
        return self.knowledge.frame.loop >= self.resting.get(gate, 0)

    def spot(self, taken: list[Point]) -> Point | None:
        """By the pylon that is nearest to the rally point, of those that warp quickly and are safe."""
        knowledge, structures, height = self.knowledge, self.knowledge.structures, self.knowledge.terrain.height
        finished = select(structures, structures["built"] >= 1)
        pylons = select(finished, TYPES["power"][finished["type"]] > 0)
        hubs = select(
            finished, (finished["type"] == WARP_GATE) | (TYPES["traits"][finished["type"]] & traits.HALL != 0)
        )
        cost = distance_to(pylons, self.rally) + 60 * ~is_within(pylons, hubs, QUICK_WITHIN)
        cost += 90 * is_within(pylons, knowledge.foes, 9)
        sides = [one["x"] + 1j * one["y"] for one in (knowledge.frame.own, knowledge.foes)]
        bodies = np.concatenate([*sides, [complex(*place) for place in taken]])
        for x, y in pylons[["x", "y"]][cost.argsort()[:4]].tolist():
            spots = complex(x + 0.5, y + 0.5) + _AROUND
            fit = at(knowledge.pathing, spots.real, spots.imag) & at(knowledge.frame.visible, spots.real, spots.imag)
            fit &= abs(at(height, spots.real, spots.imag) - int(height[int(y), int(x)]) * 1.0) < HEIGHT_PER_LEVEL / 4
            fit &= abs(spots[:, None] - bodies[abs(bodies - complex(x, y)) < 9]).min(axis=1) > ELBOW_ROOM
            if fit.any():
                best = spots[fit][abs(spots[fit] - complex(*self.rally)).argmin()]
                return float(best.real), float(best.imag)
        return None
