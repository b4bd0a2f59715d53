"""The bot's managers, and the one list that sets their priority."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.strategy import Stance, Strategy, Temper
from combat.policies import Policy
from combat.squads import Commander
from macro.build_army import build_army
from macro.build_base import BuildBase
from macro.crew import Crew
from macro.mining import Mining
from macro.plans import PLANS, Plan
from macro.scout_base import ScoutBase
from macro.shop import Confirm, Shop
from macro.upkeep import Upkeep
from world.knowledge import Knowledge
from world.outbox import Outbox

Duty = Callable[[], Awaitable[None] | None]


class Managers:
    def __init__(self, knowledge: Knowledge, policy: Policy, confirm: Confirm) -> None:
        self.knowledge, self.plan = knowledge, PLANS.get(knowledge.race, Plan())
        self.commander = Commander(knowledge, policy)
        self.strategy = Strategy(knowledge, self.plan, self.commander, Temper())
        self.crew = Crew(knowledge)
        self.mining = Mining(knowledge, self.crew)
        self.shop = Shop(knowledge, self.crew, confirm)
        self.base = BuildBase(knowledge, self.plan, self.shop)
        self.upkeep = Upkeep(knowledge, self.crew)
        self.scout = ScoutBase(knowledge, self.plan, self.crew)

    def duties(self, outbox: Outbox) -> dict[str, Duty]:
        """Earlier ones have first call on units and money, and their orders are sent first."""
        strategy = self.strategy
        army = partial(build_army, self.knowledge, self.plan, self.shop, strategy.stance is Stance.HUNT)
        return {
            "strategy": strategy.decide,
            "attack base": lambda: strategy.attack_base(outbox),
            "roll call": self.crew.call_roll,
            "militia": lambda: self.upkeep.raise_militia(outbox),
            "energy": lambda: self.upkeep.use_energy(outbox),
            "stocktaking": lambda: self.shop.open(outbox),
            "abandoned sites": lambda: self.upkeep.resume_sites(outbox),
            "supply and workers": self.base.essentials,
            "emergency army": lambda: army() if strategy.under_siege else None,
            "build base": lambda: self.base.follow_plan(may_expand=not strategy.under_siege),
            "build army": army,
            "surplus": self.base.spend_surplus,
            "scout base": lambda: self.scout.step(outbox),
            "mining": lambda: self.mining.step(outbox),
        }
