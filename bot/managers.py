"""The bot's managers, and the one list that sets their priority."""

from functools import partial
from typing import ClassVar

from bot.guard import Duty
from bot.strategy import Stance, Strategy, Temper
from combat.policies import Policy
from combat.squads import Commander, Offered
from macro.abandoned import AbandonedSites
from macro.build_army import build_army
from macro.build_base import BuildBase
from macro.crew import Crew
from macro.energy import Energy
from macro.militia import Militia
from macro.mining import Mining
from macro.plan import Plan
from macro.scout_base import ScoutBase
from macro.shop import Confirm, Shop
from world.knowledge import Knowledge
from world.outbox import Outbox


class Managers:
    # Whom a duty leaves without orders if it fails.
    OWNS: ClassVar = {"strategy": "army", "attack base": "army", "mining": "workers"}

    def __init__(self, knowledge: Knowledge, plan: Plan, policy: Policy, confirm: Confirm, offered: Offered) -> None:
        self.offered = offered
        self.knowledge, self.plan = knowledge, plan
        self.commander = Commander(knowledge, policy)
        self.strategy = Strategy(knowledge, self.plan, self.commander, Temper())
        self.crew = Crew(knowledge)
        self.mining = Mining(knowledge, self.crew)
        self.shop = Shop(knowledge, self.crew, confirm)
        self.base = BuildBase(knowledge, self.plan, self.shop)
        self.energy = Energy(knowledge)
        self.militia = Militia(knowledge, self.crew)
        self.abandoned = AbandonedSites(knowledge, self.crew)
        self.scout = ScoutBase(knowledge, self.plan, self.crew)

    def duties(self, outbox: Outbox) -> dict[str, Duty]:
        """Earlier ones have first call on units and money, and their orders are sent first."""
        strategy = self.strategy
        army = partial(build_army, self.knowledge, self.plan, self.shop, strategy.stance is Stance.HUNT)
        return {
            "strategy": strategy.decide,
            "readiness": lambda: self.commander.ask(self.offered),
            "attack base": lambda: strategy.attack_base(outbox),
            "roll call": self.crew.call_roll,
            "militia": lambda: self.militia.step(outbox),
            "energy": lambda: self.energy.spend(outbox),
            "stocktaking": lambda: self.shop.open(outbox),
            "abandoned sites": lambda: self.abandoned.resume(outbox),
            "supply and workers": self.base.essentials,
            "emergency army": lambda: army() if strategy.under_siege else None,
            "build base": lambda: self.base.follow_plan(may_expand=not strategy.under_siege),
            "build army": army,
            "surplus": self.base.spend_surplus,
            "scout base": lambda: self.scout.step(outbox),
            "mining": lambda: self.mining.step(outbox),
        }
