"""A policy that takes each group's best action, by whatever scores them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from combat.actions import NO_ACTION, Action, Decision, Options, best_legal, carry_out, options
from combat.features import Features, features
from combat.fight import Fight
from combat.movement import march
from combat.spellbook import changing_mode
from gamedata.tables import Array
from world.orders import no_orders


@dataclass(frozen=True)
class Chooser:
    """Scores the six actions for every group; the best legal one is taken."""

    score: Callable[[Features], Array]
    barred: tuple[Action, ...] = ()

    def look(self, fight: Fight) -> tuple[Options, Array]:
        choices = options(fight)
        choices.legal[..., list(self.barred)] = False
        return choices, self.score(features(fight, choices))

    def __call__(self, fight: Fight) -> Decision:
        if not (fight.in_contact.any() or fight.hazards.size):
            orders = no_orders(fight.own)
            march(fight, orders, fight.alive & ~changing_mode(fight.own), digs_in=True)
            return Decision(orders, np.full(fight.in_contact.shape, NO_ACTION))
        choices, scores = self.look(fight)
        decision = carry_out(fight, choices, best_legal(choices.legal, scores))
        return replace(decision, scores=np.where(choices.legal, scores, np.nan))
