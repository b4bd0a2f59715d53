"""The thesis's strategy manager: decides whether to gather, defend, attack or hunt."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from bot.counsel import Counsel
from combat.odds import Odds
from combat.squads import form_squads
from gamedata import traits
from gamedata.choices import Choice
from gamedata.tables import Array, select
from macro.plan import Plan
from maps.terrain import Point
from world.frame import at
from world.knowledge import Knowledge
from world.rushes import Rushes
from world.units import centre, distance_to, is_within


class Stance(Enum):
    GATHER = "gathering"
    DEFEND = "defending"
    ATTACK = "attacking"
    HUNT = "hunting"


@dataclass(frozen=True)
class Temper:
    """Values are minerals plus gas. Odds are the model's, from -1 to 1."""

    attack_odds: float = 0.25  # against all that we know of
    give_up_odds: float = -0.15  # against what is near the army
    near: float = 28  # cells
    recent: int = 450  # loops for which an enemy is taken to be where it was seen
    all_in_supply: int = 190
    least_share: float = 0.35  # of what it set out with, below which an attack ends
    second_thoughts: int = 600  # loops between attacks
    growth: float = 1.4  # each attack is this much larger than the last that failed
    recall_share: float = 0.25  # intruders beyond what the home guard can take, as a share of the attacking army
    alarm_loops: int = 90  # how long intruders are taken to be where they were last seen
    against_rush: float = 400  # of army, beyond a match for what has been seen
    # Seconds, and the army to have by then whatever has been seen; more against an enemy on one base.
    least_army: tuple[tuple[int, ...], tuple[int, ...]] = ((150, 240, 300, 360), (0, 350, 700, 1200))
    parity: float = 0.75  # of the enemy's army, below which ours comes before the economy


class Strategy:
    def __init__(self, knowledge: Knowledge, plan: Plan, counsel: Counsel, odds: Odds, temper: Temper) -> None:
        self.counsel = counsel
        self.knowledge, self.plan, self.odds, self.temper = knowledge, plan, odds, temper
        self.rushes = Rushes(knowledge)
        self.stance = Stance.GATHER
        self.raids: list[Array] = []  # groups of intruders, the costliest first
        self.has_attacked = False
        self.under_siege = False  # every mineral should go into the army
        self.is_behind = False  # the army should come before workers and bases
        self._raids_until = self._next_attack = 0
        self._wanted, self._set_out_with = float(plan.attack_value), 0.0

    @property
    def is_offensive(self) -> bool:
        return self.stance in (Stance.ATTACK, Stance.HUNT)

    @property
    def most_workers(self) -> int:
        return self.plan.most_workers if self.has_attacked else min(self.plan.first_workers, self.plan.most_workers)

    def decide(self) -> None:
        knowledge, temper, loop = self.knowledge, self.temper, self.knowledge.frame.loop
        self.rushes.update()
        if len(knowledge.intruders):
            self.raids = sorted(form_squads(knowledge.intruders, 12), key=knowledge.worth, reverse=True)
            self._raids_until = loop + temper.alarm_loops
        elif loop > self._raids_until:
            self.raids = []
        value = knowledge.worth(knowledge.army)
        self.under_siege = knowledge.worth(knowledge.intruders) > max(0.7 * value, 100)
        theirs = knowledge.memory.army_value()
        enough = temper.against_rush + 1.5 * theirs if self.rushes.active else temper.parity * theirs - 300
        floor = np.interp(knowledge.seconds, *temper.least_army) * (1 if self.rushes.enemy_bases() > 1 else 1.4)
        self.is_behind = bool(self.under_siege or knowledge.worth(knowledge.field_army) < floor or value < enough)
        if self.is_offensive:
            offensive = not (self._is_outmatched() or self._is_needed_at_home())
            self._next_attack = loop + temper.second_thoughts
        else:
            raiders = knowledge.lacking(knowledge.intruders, traits.STRUCTURE | traits.WORKER)
            offensive = knowledge.worth(raiders) < 200 and loop >= self._next_attack and self._is_strong()
            self._set_out_with = knowledge.worth(knowledge.field_army)
        if offensive:
            self.stance, self.has_attacked = Stance.ATTACK if self.target(knowledge.home) else Stance.HUNT, True
        else:
            self.stance = Stance.DEFEND if self.raids else Stance.GATHER

    def _nothing_to_wait_for(self) -> bool:
        knowledge = self.knowledge
        broke = not len(knowledge.workers) or not len(knowledge.minerals) or not len(knowledge.halls)
        return knowledge.frame.supply >= self.temper.all_in_supply or (broke and knowledge.seconds > 60)

    def _is_strong(self) -> bool:
        knowledge, army = self.knowledge, self.knowledge.field_army
        value, upgrade = knowledge.worth(army), knowledge.catalog.recipes.get(self.plan.attack_upgrade)
        equipped = upgrade is None or upgrade.product in knowledge.frame.upgrades or value > 1.5 * self._wanted
        course = self.counsel.course
        ready = value >= self._wanted and equipped if course is None else course is Choice.ATTACK
        return self._nothing_to_wait_for() or (
            ready and self.odds.judge(army["type"], knowledge.memory.fighters["type"]) > self.temper.attack_odds
        )

    def odds_near(self, units: Array) -> float:
        """For these units, against the enemies and towers that are round them."""
        knowledge, temper, fighters = self.knowledge, self.temper, self.knowledge.memory.fighters
        near = (distance_to(fighters, centre(units)) < temper.near) & (
            fighters["loop"] > knowledge.frame.loop - temper.recent
        )
        buildings = knowledge.enemy_structures
        towers = select(buildings, knowledge.is_armed(buildings) & is_within(buildings, units, temper.near / 2))
        return self.odds.judge(units["type"], np.concatenate([fighters["type"][near], towers["type"]]))

    def _is_outmatched(self) -> bool:
        knowledge, temper, army = self.knowledge, self.temper, self.knowledge.field_army
        if self._nothing_to_wait_for():
            return False
        front = select(army, distance_to(army, self._foremost(army)) < temper.near) if len(army) else army
        worn_down = knowledge.worth(army) < temper.least_share * self._set_out_with
        if outmatched := (not len(front) or worn_down or self.odds_near(front) < temper.give_up_odds):
            self._wanted = max(self._wanted, temper.growth * self._set_out_with)
        return outmatched

    def _foremost(self, army: Array) -> Point:
        """Where the middle unit is, by how far they have come."""
        walks = at(self.knowledge.walks, army["x"], army["y"])
        return army[["x", "y"]][walks.argsort()[len(army) * 2 // 3]].item()

    def _is_needed_at_home(self) -> bool:
        knowledge, army = self.knowledge, self.knowledge.army
        if not self.raids:
            return False
        guard = knowledge.worth(select(army, distance_to(army, centre(self.raids[0])) < 45))
        excess = knowledge.worth(knowledge.lacking(knowledge.intruders, traits.STRUCTURE)) - guard
        return excess > self.temper.recall_share * knowledge.worth(army)

    def target(self, start: Point) -> Point | None:
        """The nearest enemy building that can be walked to, or else a start location that has not been looked at."""
        buildings = self.knowledge.enemy_structures
        on_foot = np.isfinite(at(self.knowledge.walks, buildings["x"], buildings["y"]))
        buildings = select(buildings, on_foot & ~buildings["flying"])
        if len(buildings):
            return buildings[["x", "y"]][distance_to(buildings, start).argmin()].item()
        return next(iter(self.knowledge.unexplored_starts()), None)
