"""Who chooses: a model, or one of the three baselines."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from combat.actions import NO_ACTION, Action, Decision, options
from combat.chooser import Chooser
from combat.features import Features, as_matrix, features
from combat.fight import NOTE, Fight
from combat.matchups import Matchups
from combat.movement import march
from combat.scripted import hand_rules
from combat.search import ForwardModel, Search
from combat.thesis.agents import AGENTS, CLASSIFIER_FEATURES, SCORE_WEIGHTS
from combat.thesis.control import attack_weak
from gamedata.catalog import Catalog
from gamedata.mistakes import Mistake, choose, plain
from gamedata.tables import Array
from models.qmodel import SHIPPED, QModel
from world.orders import no_orders
from world.units import UNIT

Policy = Callable[[Fight], Decision]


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
SEARCH = "search"


@cache
def feature_names() -> tuple[str, ...]:
    nobody, one = np.zeros((1, 1), UNIT), np.zeros((1, 1), bool)
    fight = Fight(
        nobody,
        nobody,
        np.zeros((1, 1), NOTE),
        one * 0j,
        one,
        one,
        np.zeros((1, 0, 3)),
        one,
        one,
        one,
        Matchups(Catalog()),
    )
    return tuple(features(fight, options(fight)))


def policy_of(model: QModel) -> Policy:
    """A model's features tell how it is played."""
    return AGENTS[model.features][1](model.layers) if model.features in AGENTS else Chooser(QValues(model))


def load_model(path: Path) -> QModel:
    model = QModel.load(path)
    if model.is_convolutional:
        raise Mistake(f"{path} is a value or strategy network, not a combat model; the latter goes with --plan")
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
    choices: dict[str, str | Path] = {"learned": SHIPPED, SEARCH: SHIPPED, **{one: one for one in BASELINES}}
    return choose("policy", name, choices)


def _varied(name: str) -> tuple[str, str] | None:
    """The policy, and the last word that changes it."""
    rest, colon, last = (f"learned:{name}" if plain(name) == SEARCH else name).rpartition(":")
    return next(((rest, key) for key in (*ABLATIONS, SEARCH) if colon and plain(key) == plain(last)), None)


def load_policy(name: str, imagine: ForwardModel | None = None) -> Policy:
    """`learned`, a baseline, or the path of a model file; with `:no-retreat` or `:no-abilities`, less those actions.

    With `:search` it looks ahead by `imagine`, and `search` alone is the shipped model doing so.
    """
    if not (varied := _varied(name)):
        found = find_policy(name)
        return policy_of(load_model(found)) if isinstance(found, Path) else BASELINES[found]
    rest, last = varied
    if not isinstance(whole := load_policy(rest, imagine), Chooser):
        raise Mistake(f"{last!r} needs a policy that chooses for each group, which {rest!r} does not")
    if last != SEARCH:
        return replace(whole, barred=whole.barred + ABLATIONS[last])
    if imagine is None:
        raise Mistake(f"the policy {name!r} needs the practice engine and its Numba, which the ladder lacks")
    return Search(whole, imagine)


def policy_label(name: str) -> str:
    """For match data and chat. A model goes by its content too, since users reuse a file's name."""
    if varied := _varied(name):
        return f"{policy_label(varied[0])}:{varied[1]}"
    found = find_policy(name)
    return f"{found.stem[:12]}-{zlib.crc32(found.read_bytes()):08x}" if isinstance(found, Path) else found
