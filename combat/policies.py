"""Who chooses: a model, or one of the three baselines."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from combat.actions import NO_ACTION, Action, Decision, carry_out, options
from combat.features import Features, as_matrix, features
from combat.fight import NOTE, Fight
from combat.matchups import Matchups
from combat.movement import march
from combat.scripted import hand_rules
from combat.spellbook import changing_mode
from combat.thesis.agents import AGENTS, CLASSIFIER_FEATURES, SCORE_WEIGHTS
from combat.thesis.control import attack_weak
from gamedata.catalog import Catalog
from gamedata.mistakes import Mistake, choose, plain
from gamedata.tables import Array
from models.qmodel import SHIPPED, QModel
from world.orders import no_orders
from world.units import UNIT

Policy = Callable[[Fight], Decision]


def best_legal(legal: Array, scores: Array) -> Array:
    return np.where(legal.any(axis=2), np.where(legal, scores, -np.inf).argmax(axis=2), NO_ACTION)


@dataclass(frozen=True)
class Chooser:
    """Scores the six actions for every group; the best legal one is taken."""

    score: Callable[[Features], Array]
    barred: tuple[Action, ...] = ()

    def __call__(self, fight: Fight) -> Decision:
        if not (fight.in_contact.any() or fight.hazards.size):
            orders = no_orders(fight.own)
            march(fight, orders, fight.alive & ~changing_mode(fight.own), digs_in=True)
            return Decision(orders, np.full(fight.in_contact.shape, NO_ACTION))
        choices = options(fight)
        choices.legal[..., list(self.barred)] = False
        scores = self.score(features(fight, choices))
        decision = carry_out(fight, choices, best_legal(choices.legal, scores))
        return replace(decision, scores=np.where(choices.legal, scores, np.nan))


@dataclass(frozen=True)
class QValues:
    model: QModel

    def __call__(self, rows: Features) -> Array:
        return self.model.predict(as_matrix(rows, self.model.features))


def attack_move(fight: Fight) -> Decision:
    """No control and no abilities: everyone attack-moves to the goal."""
    orders = no_orders(fight.own)
    march(fight, orders, fight.alive, digs_in=False)
    return Decision(orders, np.full((len(orders), 0), NO_ACTION))


BASELINES: dict[str, Policy] = {"attack-move": attack_move, "thesis": attack_weak, "scripted": Chooser(hand_rules)}
ABLATIONS = {"no-abilities": (Action.FIRST_ABILITY, Action.SECOND_ABILITY), "no-retreat": (Action.RETREAT,)}


@cache
def feature_names() -> tuple[str, ...]:
    nobody, one = np.zeros((1, 1), UNIT), np.zeros((1, 1), bool)
    fight = Fight(
        nobody, nobody, np.zeros((1, 1), NOTE), one * 0j, one, one, np.zeros((1, 0, 3)), one, Matchups(Catalog())
    )
    return tuple(features(fight, options(fight)))


def policy_of(model: QModel) -> Policy:
    """A model's features tell how it is played."""
    return AGENTS[model.features][1](model.layers) if model.features in AGENTS else Chooser(QValues(model))


def load_model(path: Path) -> QModel:
    model = QModel.load(path)
    if model.features not in AGENTS and (unknown := sorted(set(model.features) - set(feature_names()))):
        raise Mistake(f"the model file {path} was made for features that this release lacks: {unknown[:5]}")
    classifies = model.features == CLASSIFIER_FEATURES
    outputs, depth = len(SCORE_WEIGHTS) if classifies else len(Action), len(model.layers)
    if model.outputs != outputs or (model.features in AGENTS and classifies != (depth > 1)):
        raise Mistake(f"the layers in the model file {path} do not lead from its features to {outputs} outputs")
    return model


def find_policy(name: str) -> str | Path:
    """A baseline's name, or the path of a model file."""
    path = Path(name).expanduser()
    if path.is_file() or path.suffix:
        return path
    choices: dict[str, str | Path] = {"learned": SHIPPED, **{one: one for one in BASELINES}}
    return choose("policy", name, choices)


def _ablated(name: str) -> tuple[str, str] | None:
    rest, colon, last = name.rpartition(":")
    return next(((rest, key) for key in ABLATIONS if colon and plain(key) == plain(last)), None)


def load_policy(name: str) -> Policy:
    """`learned`, a baseline, or the path of a model file; with `:no-retreat` or `:no-abilities`, less those actions."""
    if ablated := _ablated(name):
        rest, last = ablated
        if not isinstance(whole := load_policy(rest), Chooser):
            raise Mistake(f"{last!r} needs a policy that chooses for each group, which {rest!r} does not")
        return replace(whole, barred=whole.barred + ABLATIONS[last])
    found = find_policy(name)
    return policy_of(load_model(found)) if isinstance(found, Path) else BASELINES[found]


def policy_label(name: str) -> str:
    """For match data and chat. A model goes by its content too, since users reuse a file's name."""
    if ablated := _ablated(name):
        return f"{policy_label(ablated[0])}:{ablated[1]}"
    found = find_policy(name)
    return f"{found.stem[:12]}-{zlib.crc32(found.read_bytes()):08x}" if isinstance(found, Path) else found
