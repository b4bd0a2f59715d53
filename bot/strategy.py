"""The thesis's strategy manager: decides whether to defend, wait, attack or hunt, and where each squad goes."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from combat.fight import CONTACT
from combat.hunt import Hunt
from combat.squads import Commander, form_squads
from gamedata import traits
from gamedata.tables import Array, select
from macro.plan import Plan
from maps.terrain import Point
from world.frame import at
from world.knowledge import Knowledge
from world.outbox import Outbox
from world.units import centre, distance_to, distances, is_within


class Stance(Enum):
    GATHER = "gathering"
    DEFEND = "defending"
    ATTACK = "attacking"
    HUNT = "hunting"


@dataclass(frozen=True)
class Temper:
    """Values are minerals plus gas."""

    attack_value: float = 3000
    attack_odds: float = 1.5  # our army over the enemy's that we know of
    all_in_supply: int = 188
    give_up_value: float = 1000
    give_up_odds: float = 0.75
    reinforcement_value: float = 500  # less than this waits at the rally point
    recall_share: float = 0.25  # intruders beyond what the home guard can take, as a share of the attacking army
    rally_walk: float = 9  # cells from the foremost base towards the enemy
    alarm_loops: int = 90  # how long the army stays where intruders were last seen


class Strategy:
    def __init__(self, knowledge: Knowledge, plan: Plan, commander: Commander, temper: Temper) -> None:
        self.knowledge, self.plan, self.commander, self.temper = knowledge, plan, commander, temper
        self.hunt = Hunt(knowledge)
        self.stance = Stance.GATHER
        self._alarm: tuple[int, Point] | None = None

    @property
    def under_siege(self) -> bool:
        """Whether every mineral should go into the army."""
        knowledge = self.knowledge
        return knowledge.worth(knowledge.intruders) > max(0.7 * knowledge.worth(knowledge.army), 100)

    def decide(self) -> None:
        knowledge, temper, loop = self.knowledge, self.temper, self.knowledge.frame.loop
        if len(knowledge.intruders):
            intruders = knowledge.intruders
            densest = (distances(intruders, intruders) < 8) @ (knowledge.catalog.types["value"][intruders["type"]] + 1)
            self._alarm = loop + temper.alarm_loops, intruders[["x", "y"]][densest.argmax()].item()
        elif self._alarm and loop > self._alarm[0]:
            self._alarm = None
        if self.stance in (Stance.ATTACK, Stance.HUNT):
            offensive = not (self._is_outmatched() or self._is_needed_at_home())
        else:
            offensive = self._is_strong() and knowledge.worth(knowledge.intruders) < 200
        if offensive:
            self.stance = Stance.ATTACK if self._target(knowledge.home) else Stance.HUNT
        else:
            self.stance = Stance.DEFEND if self._alarm else Stance.GATHER

    def _nothing_to_wait_for(self) -> bool:
        knowledge = self.knowledge
        broke = not len(knowledge.workers) or not len(knowledge.minerals) or not self.plan.mix
        return knowledge.frame.supply >= self.temper.all_in_supply or (broke and knowledge.seconds > 60)

    def _is_strong(self) -> bool:
        knowledge, temper = self.knowledge, self.temper
        value, upgrade = knowledge.worth(knowledge.army), knowledge.catalog.recipes.get(self.plan.attack_upgrade)
        equipped = upgrade is None or upgrade.product in knowledge.frame.upgrades or value > 1.5 * temper.attack_value
        enough = value >= max(temper.attack_value, temper.attack_odds * knowledge.memory.army_value())
        return (enough and equipped) or self._nothing_to_wait_for()

    def _is_outmatched(self) -> bool:
        knowledge, temper = self.knowledge, self.temper
        least = max(temper.give_up_value, temper.give_up_odds * knowledge.memory.army_value())
        return knowledge.worth(knowledge.army) < least and not self._nothing_to_wait_for()

    def _is_needed_at_home(self) -> bool:
        knowledge, army = self.knowledge, self.knowledge.army
        if not self._alarm:
            return False
        guard = knowledge.worth(select(army, distance_to(army, self._alarm[1]) < 45))
        excess = knowledge.worth(knowledge.lacking(knowledge.intruders, traits.STRUCTURE)) - guard
        return excess > self.temper.recall_share * knowledge.worth(army)

    def _target(self, start: Point) -> Point | None:
        """The nearest enemy building that can be walked to, or else a start location that has not been looked at."""
        buildings = self.knowledge.enemy_structures
        on_foot = np.isfinite(at(self.knowledge.walks, buildings["x"], buildings["y"]))
        buildings = select(buildings, on_foot & ~buildings["flying"])
        if len(buildings):
            return buildings[["x", "y"]][distance_to(buildings, start).argmin()].item()
        return next(iter(self.knowledge.unexplored_starts()), None)

    def _rally(self) -> Point:
        knowledge, atlas = self.knowledge, self.knowledge.atlas
        halls = knowledge.halls[["x", "y"]].tolist() or [knowledge.home]
        front = atlas.nearest(self._target(knowledge.home) or next(iter(knowledge.enemy_starts), knowledge.home))
        if front is None:
            return knowledge.home
        return atlas.walk(min(halls, key=lambda hall: atlas.distances(hall)[front]), front, self.temper.rally_walk)

    def attack_base(self, outbox: Outbox) -> None:
        knowledge, army = self.knowledge, self.knowledge.army
        if self.stance is Stance.HUNT:
            fighting = is_within(army, knowledge.foes, CONTACT)
            outbox.give_all(self.hunt.orders(select(army, ~fighting)))
            army = select(army, fighting)
        if squads := form_squads(army):
            rally = self._rally()
            goals = [self._goal(squad, squads[0], rally) for squad in squads]
            outbox.give_all(self.commander.orders(squads, np.array(goals), np.array([goal == rally for goal in goals])))

    def _goal(self, squad: Array, main: Array, rally: Point) -> Point:
        place, attacking = centre(squad), self.stance is Stance.ATTACK
        if attacking and squad is main:
            return self._target(place) or rally
        if self._alarm and not (attacking and np.hypot(*np.subtract(place, self._alarm[1])) > 60):
            return self._alarm[1]
        if not attacking:
            return rally
        # Reinforcements gather first, unless they are already nearer to the main squad than to home.
        joined = main[["x", "y"]][distance_to(main, centre(main)).argmin()].item()
        on_the_way = np.hypot(*np.subtract(place, joined)) < np.hypot(*np.subtract(rally, joined)) - 12
        return joined if on_the_way or self.knowledge.worth(squad) >= self.temper.reinforcement_value else rally
