"""Attack Base: who goes where. Whoever meets an enemy on the way is fought with by the policy."""

from dataclasses import dataclass
from math import dist

import numpy as np

from bot.strategy import Stance, Strategy
from combat.fight import CONTACT
from combat.hunt import Hunt
from combat.squads import Commander, form_squads
from gamedata import traits
from gamedata.tables import Array, select
from gamedata.units import AIR, GROUND
from macro.wall import Wall
from maps.terrain import Point
from world.frame import at
from world.knowledge import Knowledge
from world.outbox import Outbox
from world.units import centre, distance_to, is_within


@dataclass(frozen=True)
class Drill:
    """Values are minerals plus gas, and lengths cells."""

    rally_walk: float = 7  # from the foremost base towards the enemy
    overkill: float = 2  # times a raid's value, in defenders
    guard_reach: float = 50  # from which defenders come while the army attacks
    hopeless: float = -0.4  # odds at which defenders wait for more, unless a town hall is attacked
    sally: float = 0.3  # odds at which they leave the wall, or go for towers
    stride: float = 14  # that the quick may get ahead of the middle of the army
    together: float = 0.6  # of the army, before it goes on
    reinforcement_value: float = 600  # less than this waits at the rally point
    last_stand: float = 13  # from a town hall, within which nobody retreats


class Deployment:
    def __init__(
        self, knowledge: Knowledge, strategy: Strategy, commander: Commander, wall: Wall, drill: Drill
    ) -> None:
        self.knowledge, self.strategy, self.commander, self.wall, self.drill = (
            knowledge,
            strategy,
            commander,
            wall,
            drill,
        )
        self.hunt = Hunt(knowledge)
        self.rally = knowledge.home
        self.goals: list[tuple[Point, Point]] = []  # where each squad is, and where it is going
        self._waiting_since: int | None = None

    @property
    def stays_inside(self) -> bool:
        """Whether no squad is to leave the main."""
        if not (self.wall.ramp and self.rally == self.wall.inside):
            return False
        goals = np.array([goal for _, goal in self.goals]).reshape(-1, 2)
        return bool(at(self.wall.ramp.main, *goals.T).all())

    def choose_rally(self) -> None:
        """Inside the wall until there is a second base to guard, and then in front of the foremost."""
        knowledge, atlas = self.knowledge, self.knowledge.atlas
        guarded = (knowledge.bases if self.strategy.rushes.active else knowledge.halls)[["x", "y"]].tolist()
        front = atlas.nearest(knowledge.enemy_home or next(iter(knowledge.enemy_starts), knowledge.home))
        if front is None or not guarded:
            self.rally = knowledge.home
        elif (len(guarded) == 1 or self._is_rushed()) and self.wall.inside and self.wall.sites:
            self.rally = self.wall.inside
        else:
            hall = min(guarded, key=lambda place: atlas.distances(place)[front])
            self.rally = atlas.walk(hall, front, 4 if self.strategy.rushes.active else self.drill.rally_walk)

    def _is_rushed(self) -> bool:
        """By more than the army can meet in the open."""
        army, theirs = self.knowledge.army, self.knowledge.memory.fighters
        return (
            self.strategy.rushes.active
            and self.strategy.odds.judge(army["type"], np.repeat(theirs["type"], 2)) < self.drill.sally
        )

    def attack_base(self, outbox: Outbox) -> None:
        knowledge, army = self.knowledge, self.knowledge.army
        army = select(army, np.array([tag not in outbox.taken for tag in army["tag"].tolist()], bool))
        tasks: list[tuple[Array, Point]] = []
        for raid in self.strategy.raids[:3]:
            chosen = self._defenders(army, raid)
            tasks += [(squad, self._meet(squad, raid)) for squad in form_squads(select(army, chosen))]
            army = select(army, ~chosen)
        if self.strategy.stance is Stance.HUNT:
            fighting = is_within(army, knowledge.foes, CONTACT)
            outbox.give_all(self.hunt.orders(select(army, ~fighting)))
            army = select(army, fighting)
        squads = sorted(form_squads(army), key=knowledge.worth, reverse=True)
        tasks += [(squad, self._goal(squad, squads[0])) for squad in squads]
        self.goals = [(centre(squad), goal) for squad, goal in tasks]
        if tasks:
            places, goals = np.array(self.goals).transpose(1, 0, 2)
            cornered = np.array([self._is_cornered(place) for place in places])
            holding = np.array([goal == self.rally for _, goal in tasks])
            outbox.give_all(self.commander.orders([squad for squad, _ in tasks], goals, holding, cornered))

    def _is_cornered(self, place: Point) -> bool:
        """To run from here would be to leave the workers or the wall to the enemy."""
        at_wall = self.wall.inside and dist(place, self.wall.inside) < 7
        return bool(at_wall or distance_to(self.knowledge.halls, place).min(initial=np.inf) < self.drill.last_stand)

    def _defenders(self, army: Array, raid: Array) -> Array:
        """The nearest that can hurt it, until they are enough."""
        knowledge, far = self.knowledge, distance_to(army, centre(raid))
        needed = self.drill.overkill * knowledge.worth(raid) + 40
        able = (far < self.drill.guard_reach) | (not self.strategy.is_offensive)
        if needed < knowledge.worth(army) / 2:
            layers = [GROUND] * (not raid["flying"].all()) + [AIR] * bool(raid["flying"].any())
            able &= knowledge.catalog.weapons["damage"][army["type"]][:, layers].any(axis=1)
            values, order = knowledge.catalog.types["value"][army["type"]] * able, far.argsort(kind="stable")
            able[order] &= (values[order].cumsum() - values[order]) < needed
        return able

    def _meet(self, squad: Array, raid: Array) -> Point:
        knowledge, place = self.knowledge, raid[["x", "y"]][distance_to(raid, centre(squad)).argmin()].item()
        walled = self.wall.ramp and self.rally == self.wall.inside
        outside = self.wall.ramp and walled and not at(self.wall.ramp.main, raid["x"], raid["y"]).any()
        raiders = knowledge.lacking(raid, traits.STRUCTURE | traits.WORKER)
        if not outside and is_within(raiders, knowledge.bases, self.drill.last_stand).any():
            return place
        is_static = knowledge.worth(raiders) < knowledge.worth(raid) / 2
        needed = self.drill.sally if outside or is_static else self.drill.hopeless
        # Of a rush, more is on its way than can be seen.
        kinds = np.repeat(raid["type"][raid["built"] >= 1], 3 if outside and self.strategy.rushes.active else 1)
        return self.rally if self.strategy.odds.judge(squad["type"], kinds) < needed else place

    def _goal(self, squad: Array, main: Array) -> Point:
        knowledge, place, rally = self.knowledge, centre(squad), self.rally
        if self.strategy.stance is not Stance.ATTACK:
            return rally
        middle = main[["x", "y"]][distance_to(main, centre(main)).argmin()].item()
        if squad is main:
            return self._advance(main, middle)
        # Reinforcements gather first, unless they are already nearer to the main squad than to home.
        on_the_way = dist(place, middle) < max(dist(rally, middle) - 12, 25)
        enough = knowledge.worth(squad) >= self.drill.reinforcement_value
        is_safe = dist(place, middle) < 25 or self.strategy.odds_near(squad) > 0
        return middle if (on_the_way or enough) and is_safe else rally

    def _advance(self, main: Array, middle: Point) -> Point:
        """A stride at a time, and not before most of the army is there, unless that takes too long."""
        knowledge, atlas, loop = self.knowledge, self.knowledge.atlas, self.knowledge.frame.loop
        target, army = self.strategy.target(middle) or self.rally, knowledge.field_army
        if knowledge.worth(select(army, distance_to(army, middle) < 20)) >= self.drill.together * knowledge.worth(army):
            self._waiting_since = None
        elif loop < (since := self._waiting_since or loop) + 300:
            self._waiting_since = since
            return middle
        point = atlas.nearest(target)
        if point is None or dist(middle, target) < 2 * self.drill.stride or main["flying"].all():
            return target
        if atlas.distances(middle)[point] < atlas.distances(target)[point] + self.drill.stride:
            return target
        return atlas.walk((middle[0] // 1, middle[1] // 1), point, self.drill.stride)
