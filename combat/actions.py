"""The six actions: which are legal for each group, and the orders that they come to."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from combat import abilities, movement, targets
from combat.fight import NOTE, Fight
from combat.spellbook import BOOK, EVERY_USE, IS_CAST, changing_mode
from gamedata import traits
from gamedata.tables import Array, select
from world.orders import ATTACK, MOVE, no_orders, put

NO_ACTION = -1  # of a group that is not in contact


class Action(IntEnum):
    ATTACK_WEAK = 0
    ATTACK_CLOSE = 1
    RETREAT = 2
    FIRST_ABILITY = 3
    SECOND_ABILITY = 4
    GROUP_CHANGE = 5


ACTION_NAMES = [action.name.lower().replace("_", " ") for action in Action]


@dataclass(frozen=True)
class Options:
    legal: Array  # (battle, group, action)
    casts: Array  # aiming.CAST: each unit's best in each slot
    spell_reach: Array  # (battle, unit)


@dataclass(frozen=True)
class Decision:
    orders: Array  # (battle, unit)
    actions: Array  # (battle, group)
    notes: Array | None = None  # NOTE, for the next decision's Fight
    scores: Array | None = None  # (battle, group, action), with NaN where it is not legal

    @property
    def counts(self) -> Array:
        """(battle, action): how many groups take it."""
        return (self.actions[..., None] == np.arange(len(Action))).sum(axis=1)


def options(fight: Fight, allowed: Array = EVERY_USE) -> Options:
    """`allowed` marks rows of the ability table, for all battles or for each."""
    casts, spell_reach = abilities.survey(fight, allowed)
    legal = np.zeros((*fight.in_contact.shape, len(Action)), bool)
    legal[..., [Action.ATTACK_WEAK, Action.ATTACK_CLOSE, Action.GROUP_CHANGE]] = True
    legal[..., Action.RETREAT] = fight.any_in_group(fight.mobile) & np.logical_not(fight.cornered)
    group = fight.group_of[casts["battle"], casts["unit"]]
    legal[casts["battle"], group, Action.FIRST_ABILITY + BOOK["slot"][casts["use"]]] = True
    return Options(legal & fight.in_contact[..., None], casts, spell_reach)


def best_legal(legal: Array, scores: Array) -> Array:
    return np.where(legal.any(axis=2), np.where(legal, scores, -np.inf).argmax(axis=2), NO_ACTION)


def carry_out(fight: Fight, choices: Options, actions: Array) -> Decision:
    """One order per unit, for one action per group."""
    action, own = np.where(fight.alive, fight.for_members(actions), Action.GROUP_CHANGE), fight.own
    orders, notes = no_orders(own), np.zeros(own.shape, NOTE)
    if (marching := action == NO_ACTION).any():
        movement.march(fight, orders, marching, digs_in=True)
    # Those who have no cast to make fight on.
    casting = (action == Action.FIRST_ABILITY) | (action == Action.SECOND_ABILITY)
    weak = (action == Action.ATTACK_WEAK) | casting
    _attack(fight, orders, weak, action == Action.ATTACK_CLOSE, choices.spell_reach)
    fleeing = ((action == Action.RETREAT) | fight.in_hazard) & fight.mobile
    if fleeing.any():
        put(orders, fleeing, MOVE, place=fight.escape[0])
    busy = (IS_CAST.take(own["order"]) & ~fleeing) | changing_mode(own)
    if busy.any():
        orders["ability"][busy], notes[busy] = 0, fight.notes[busy]
    if casting.any():
        casts = choices.casts
        wanted = action[casts["battle"], casts["unit"]] == Action.FIRST_ABILITY + BOOK["slot"][casts["use"]]
        abilities.order(abilities.share_out(fight, select(casts, wanted)), orders, notes)
    orders["ability"][~fight.alive] = 0
    return Decision(orders, actions, notes)


def _attack(fight: Fight, orders: Array, weak: Array, close: Array, spell_reach: Array) -> None:
    attacking = weak | close
    if (unarmed := attacking & ~fight.has_prey).any():
        movement.support(fight, orders, unarmed, weak, spell_reach)
    movement.advance(fight, orders, attacking & fight.has_prey)
    in_reach = fight.prey_shortfall <= fight.slack
    # Mines and Liberators pick their own targets.
    aiming = in_reach & (fight.mobile | (fight.us.traits & (traits.UNARMED | traits.ZONED) == 0))
    if (aiming := aiming & attacking).any():
        put(orders, aiming, ATTACK, targets.weakest(fight, aiming, close))
    if close.any():
        movement.give_ground(fight, orders, close & fight.has_prey & (fight.prey_shortfall < 2))
    movement.press_on(fight, orders, weak & in_reach & fight.mobile)
