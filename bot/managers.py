"""The bot's managers, and the one list that sets their priority."""

from typing import ClassVar

from bot.counsel import Counsel
from bot.deployment import Deployment, Drill
from bot.guard import Duty
from bot.loadout import Loadout
from bot.strategy import Stance, Strategy, Temper
from combat.odds import Armies, Odds, load_odds
from combat.squads import Commander, Offered
from gamedata.recipes import How
from macro.abandoned import AbandonedSites
from macro.build_army import BuildArmy
from macro.build_base import BuildBase
from macro.build_order import BuildOrder
from macro.bunkers import man_bunkers
from macro.crew import Crew
from macro.energy import Energy
from macro.lookouts import keep_watch
from macro.militia import Militia
from macro.mining import Mining
from macro.placement import Placement
from macro.plan import Plan
from macro.queens import Queens
from macro.repairs import Repairs
from macro.scout_base import ScoutBase
from macro.shop import Confirm, Shop
from macro.speed_mining import SpeedMining
from macro.wall import Wall
from world.knowledge import Knowledge
from world.outbox import Outbox

HURRY_SUPPLY = 30  # until which no duty skips a step
SPARE_MINERALS = 200  # beyond which the plan goes on during a rush
LEAST_WORKERS = 17  # that are made even against a rush


class Managers:
    # Whom a duty leaves without orders if it fails.
    OWNS: ClassVar = {"strategy": "army", "attack base": "army", "mining": "workers"}

    def __init__(self, knowledge: Knowledge, plan: Plan, loadout: Loadout, confirm: Confirm, offered: Offered) -> None:
        self.knowledge, self.offered = knowledge, offered
        self.commander, self.wall, self.crew = Commander(knowledge, loadout.policy), Wall(knowledge), Crew(knowledge)
        odds = Odds(Armies(knowledge.catalog, self.commander.matchups), load_odds())
        self.counsel = Counsel(knowledge, loadout.strategist)
        self.strategy = Strategy(knowledge, plan, self.counsel, odds, Temper())
        self.deployment = Deployment(knowledge, self.strategy, self.commander, self.wall, Drill())
        self.shop = Shop(knowledge, self.crew, Placement(knowledge, self.wall), confirm)
        self.order = BuildOrder(knowledge, plan, self.shop)
        self.base = BuildBase(knowledge, self.shop)
        self.army = BuildArmy(knowledge, plan, self.shop, odds)
        self.energy, self.queens = Energy(knowledge), Queens(knowledge, self.shop.placement)
        self.mining, self.speed_mining = Mining(knowledge, self.crew), SpeedMining(knowledge, self.crew)
        self.militia, self.repairs = Militia(knowledge, self.crew), Repairs(knowledge, self.crew, self.wall)
        self.abandoned = AbandonedSites(knowledge, self.crew)
        self.scout = ScoutBase(knowledge, plan, self.crew)
        self._steps = 0

    def duties(self, outbox: Outbox) -> dict[str, Duty]:
        """Earlier ones have first call on units and money, and their orders are sent first.

        The army acts in every step. After the opening, buying and the workers' chores take turns.
        """
        self._steps += 1
        hurry, turn = self.knowledge.frame.supply < HURRY_SUPPLY, self._steps % 2
        duties = self._fighting(outbox, bool(hurry or turn))
        duties |= self._buying(outbox) if hurry or not turn else {}
        duties |= self._chores(outbox) if hurry or turn else {}
        return duties | {"speed mining": lambda: self.speed_mining.step(outbox)}

    def _fighting(self, outbox: Outbox, thinks: bool) -> dict[str, Duty]:
        strategy, deployment = self.strategy, self.deployment
        thinking: dict[str, Duty] = {
            "counsel": self.counsel.consult,
            "strategy": strategy.decide,
            "rally": deployment.choose_rally,
        }
        return (thinking if thinks else {}) | {
            "wall": lambda: self.wall.keep(deployment.stays_inside, outbox),
            "bunkers": lambda: man_bunkers(self.knowledge, not strategy.is_offensive, outbox),
            "queens": lambda: self.queens.step(deployment.rally, outbox),
            "readiness": lambda: self.commander.ask(self.offered),
            "attack base": lambda: deployment.attack_base(outbox),
            "roll call": self.crew.call_roll,
            "militia": lambda: self.militia.step(outbox),
            "energy": lambda: self.energy.spend(outbox, strategy.is_behind),
        }

    def _buying(self, outbox: Outbox) -> dict[str, Duty]:
        strategy, base, order, rally = self.strategy, self.base, self.order, self.deployment.rally
        rushed = strategy.rushes.active
        army_first = strategy.is_behind
        self.shop.warping.rally = rally

        def can_spare() -> bool:
            return not (rushed and army_first) or self.shop.stock.minerals > SPARE_MINERALS

        duties: dict[str, Duty | None] = {
            "stocktaking": lambda: self.shop.open(outbox),
            "last base": base.keep_a_base,
            "supply": base.keep_supplied,
            "power": base.keep_powered,
            "defence": (lambda: base.hold_rush(rally)) if strategy.rushes.is_wary else None,
            "first workers": (lambda: base.make_workers(LEAST_WORKERS)) if army_first else None,
            "emergency army": self.army.train if army_first else None,
            "planned larvae": lambda: order.follow(False, rally, How.HATCH),
            "workers": lambda: base.make_workers(strategy.most_workers),
            "detection": base.guard_against_cloak_and_air,
            "answers": lambda: self.army.answer(strategy.stance is Stance.HUNT),
            "build order": lambda: order.follow(not (rushed or strategy.under_siege), rally) if can_spare() else None,
            "expansion": lambda: base.expand(self.counsel.wants_base) if not (army_first or rushed) else None,
            "build army": None if army_first else self.army.train,
            "surplus": lambda: base.spend_surplus(not strategy.under_siege),
        }
        return {name: duty for name, duty in duties.items() if duty}

    def _chores(self, outbox: Outbox) -> dict[str, Duty]:
        return {
            "repairs": lambda: self.repairs.step(outbox),
            "abandoned sites": lambda: self.abandoned.resume(outbox),
            "scout base": lambda: self.scout.step(outbox, not self.strategy.raids),
            "lookouts": lambda: keep_watch(self.knowledge, outbox),
            "mining": lambda: self.mining.step(outbox),
        }
