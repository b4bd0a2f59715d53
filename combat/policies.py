"""Who chooses: the Q-model, or one of the three baselines."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from combat.abilities import changing_mode
from combat.actions import NO_ACTION, Action, Options, carry_out, march, options
from combat.features import Features, as_matrix, features
from combat.fight import FAR, Fight, pick, pick_pair
from combat.matchups import Matchups
from gamedata.catalog import Catalog
from gamedata.mistakes import Mistake, choose
from gamedata.tables import Array
from models.qmodel import SHIPPED, QModel
from world.orders import ATTACK, no_orders, put
from world.units import UNIT


@dataclass(frozen=True)
class Decision:
    orders: Array  # (battle, unit)
    actions: Array  # (battle, group)

    @property
    def counts(self) -> Array:
        """(battle, action): how many groups take it."""
        return (self.actions[..., None] == np.arange(len(Action))).sum(axis=1)


Policy = Callable[[Fight], Decision]


@dataclass(frozen=True)
class Chooser:
    """Scores the six actions for every group; the best legal one is taken."""

    score: Callable[[Features], Array]

    def choose(self, fight: Fight, choices: Options) -> Array:
        best = np.where(choices.legal, self.score(features(fight, choices)), -np.inf).argmax(axis=2)
        return np.where(fight.in_contact, best, NO_ACTION)

    def __call__(self, fight: Fight) -> Decision:
        if not (fight.in_contact.any() or fight.hazards.size):
            orders = no_orders(fight.own)
            march(fight, orders, fight.alive & ~changing_mode(fight.own))
            return Decision(orders, np.full(fight.in_contact.shape, NO_ACTION))
        choices = options(fight)
        actions = self.choose(fight, choices)
        return Decision(carry_out(fight, choices, actions), actions)


@dataclass(frozen=True)
class QValues:
    model: QModel

    def __call__(self, rows: Features) -> Array:
        return self.model.predict(as_matrix(rows, self.model.features))


def hand_rules(rows: Features) -> Array:
    """The `scripted` baseline. Later rules outrank earlier ones."""
    armed = rows["medic"] == 0
    tanks = (rows["flying"] == 0) & (rows["range"] > 6.5)
    diggers = (rows["changes_mode"] > 0) & (rows["range"] == 0)  # unarmed until they burrow
    vikings = armed & ~tanks & (rows["mobile"] > 0) & ((rows["flying"] > 0) | (rows["second_ready"] > 0))
    infantry = armed & ~tanks & ~vikings
    can_kite = (rows["range_edge"] > 1.5) & (rows["speed_edge"] > 0.3)
    enemy_is_coming = rows["enemy_facing_us"] > 0.7
    rules: list[tuple[Action, Array]] = [
        (Action.ATTACK_CLOSE, rows["count"] > 0),
        (Action.ATTACK_WEAK, ~can_kite),
        (
            Action.FIRST_ABILITY,
            infantry & (rows["least_shortfall"] < 1.5) & (rows["first_ready"] > 0.3) & (rows["life_share"] > 0.6),
        ),
        (Action.FIRST_ABILITY, tanks & (rows["nearest_gap"] > 6) & (rows["least_shortfall"] < 5)),
        (Action.FIRST_ABILITY, diggers & (rows["nearest_gap"] < 8)),
        (Action.SECOND_ABILITY, (tanks | (rows["mobile"] == 0)) & (rows["least_shortfall"] > 0.5) & ~enemy_is_coming),
        (Action.FIRST_ABILITY, vikings & (rows["enemy_flying"] == 0) & (rows["has_prey"] == 0)),
        (Action.SECOND_ABILITY, vikings & (rows["enemy_flying"] > 0)),
    ]
    scores = np.zeros((*armed.shape, len(Action)))
    for rank, (action, applies) in enumerate(rules, 1):
        scores[..., action] = np.where(applies, rank, scores[..., action])
    return scores


def attack_move(fight: Fight) -> Decision:
    """No control and no abilities: everyone attack-moves to the goal."""
    orders = no_orders(fight.own)
    march(fight, orders, fight.alive & fight.mobile)
    return Decision(orders, np.full((len(orders), 0), NO_ACTION))


def thesis(fight: Fight) -> Decision:
    """What the thesis's network converged to: the whole army on the one enemy with the lowest hit points / cost."""
    orders = attack_move(fight).orders
    fighting = fight.in_contact.any(axis=1, keepdims=True)
    weakest = np.broadcast_to(fight.weakness.argmin(axis=1)[:, None], orders.shape)
    put(orders, fighting & fight.mobile, ATTACK, place=pick(fight.enemy_places, weakest))
    put(orders, fighting & (pick_pair(fight.shortfall, weakest) < FAR / 2), ATTACK, pick(fight.enemy["tag"], weakest))
    return Decision(orders, np.where(fighting & (fight.groups[0] != 0), Action.ATTACK_WEAK, NO_ACTION))


BASELINES: dict[str, Policy] = {"attack-move": attack_move, "thesis": thesis, "scripted": Chooser(hand_rules)}


def feature_names() -> tuple[str, ...]:
    nobody, one = np.zeros((1, 1), UNIT), np.zeros((1, 1), bool)
    fight = Fight(nobody, nobody, np.zeros((1, 2)), one, np.zeros((1, 0, 3)), one, Matchups(Catalog()))
    return tuple(features(fight, options(fight)))


def load_policy(name: str) -> Policy:
    """`learned`, a baseline, or the path of a model file."""
    path = Path(name).expanduser()
    if not (path.is_file() or path.suffix):
        if baseline := choose("policy", name, {"learned": None, **BASELINES}):
            return baseline
        path = SHIPPED
    model = QModel.load(path, len(Action))
    if unknown := sorted(set(model.features) - set(feature_names())):
        raise Mistake(f"the model file {path} was made for features that this release lacks: {unknown[:5]}")
    return Chooser(QValues(model))
