"""A learned guess at how a fight between two armies would go, from what they are made of."""

from functools import cache
from pathlib import Path

import numpy as np

from combat.matchups import Matchups
from gamedata import traits
from gamedata.catalog import Catalog
from gamedata.mistakes import Mistake
from gamedata.tables import Array, type_id
from gamedata.units import ROWS, TYPE_COUNT, TYPES, WEAPONS, name_of
from models.qmodel import QModel

SHIPPED_ODDS = Path(__file__).parents[1] / "models" / "odds.npz"
_FIGHTS = WEAPONS["damage"].any(axis=1) | ((TYPES["traits"] & traits.STRUCTURE == 0) & (TYPES["supply"] > 0))
KINDS = np.array(
    [kind for kind in sorted(ROWS) if _FIGHTS[kind] and TYPES["value"][kind] and TYPES["base"][kind] == kind]
)
_OVERALL = ("size", "value_ratio", "strength_ratio", "out_of_reach", "out_of_their_reach", "unseen", "unseen_by_them")
FEATURES = (*_OVERALL, *(f"{side} {name_of(kind)}" for side in ("own", "enemy") for kind in KINDS.tolist()))
_LURKING = [type_id(name) for name in ("DarkTemplar", "LurkerMP", "Banshee", "WidowMine")]
# A type that fights in another mode is described by that, and one that we know nothing of by a middling fighter.
_ARMED_AS = {type_id(name): type_id(f"{name}Burrowed") for name in ("LurkerMP", "WidowMine")}
_STRANGER = type_id("Hydralisk")


class Armies:
    """An army is a row of values, with a column for each of KINDS."""

    def __init__(self, catalog: Catalog, matchups: Matchups) -> None:
        types, columns = catalog.types, np.full(TYPE_COUNT, -1)
        columns[KINDS] = np.arange(len(KINDS))
        known = columns[types["base"]]
        self.columns = np.where(known < 0, columns[_STRANGER], known)
        self._values = types["value"] * ((known >= 0) | matchups.armed)
        bits, value = types["traits"][KINDS], np.maximum(types["value"][KINDS], 1)
        armed = matchups.as_attacker(np.array([_ARMED_AS.get(kind, kind) for kind in KINDS.tolist()]))
        self._damage = matchups.damage_rate[armed[:, None] + matchups.as_target(KINDS, bits & traits.FLYING != 0)]
        self._damage /= value[:, None]
        self._health = (types["life"][KINDS] + types["shields"][KINDS]) / value
        self._lurks, self._detects = np.isin(KINDS, _LURKING), bits & traits.DETECTOR != 0

    def of(self, kinds: Array) -> Array:
        return np.bincount(self.columns[kinds], self._values[kinds], len(KINDS))

    def features(self, own: Array, enemy: Array) -> Array:
        """Both are (n, kind)."""
        sides = np.stack(np.broadcast_arrays(own, enemy))
        totals, health = sides.sum(axis=2) + 25, sides * self._health
        shares, exposure = sides / totals[..., None], health / (health.sum(axis=2, keepdims=True) + 1)
        strengths = ((sides @ self._damage) * exposure[::-1]).sum(axis=2) * health.sum(axis=2) + 1
        reached = np.minimum(3 * (shares @ (self._damage > 0)), 1)
        unseen = (shares @ self._lurks) * ((sides @ self._detects)[::-1] == 0)
        overall = (
            np.log(totals.sum(axis=0) / 3000).clip(-2, 1.2),
            np.log(totals[0] / totals[1]).clip(-1.2, 1.2),
            np.log(strengths[0] / strengths[1]).clip(-3, 3) / 2,
            *((1 - reached) * shares[::-1]).sum(axis=2),
            *unseen[::-1],
        )
        return np.concatenate([np.stack(overall, axis=1), *shares], axis=1, dtype=np.float32)


@cache
def load_odds() -> QModel:
    model = QModel.load(SHIPPED_ODDS)
    if model.outputs != 1 or model.is_convolutional or not set(model.features) <= set(FEATURES):
        raise Mistake(f"{SHIPPED_ODDS} is not a model of a fight's odds")
    return model


class Odds:
    def __init__(self, armies: Armies, model: QModel) -> None:
        self.armies, self.model = armies, model
        self._inputs = [FEATURES.index(name) for name in model.features]

    def predict(self, own: Array, enemy: Array) -> Array:
        """For each row: the share of their army that would die, less the share of ours."""
        return self.model.predict(self.armies.features(np.atleast_2d(own), np.atleast_2d(enemy))[:, self._inputs])[:, 0]

    def judge(self, own_kinds: Array, enemy_kinds: Array) -> float:
        """From -1 to 1. The model has seen no fights as uneven as some that are asked about."""
        own, enemy = self.armies.of(own_kinds), self.armies.of(enemy_kinds)
        if not min(own.sum(), enemy.sum()) > max(own.sum(), enemy.sum()) / 5:
            return 1 if own.sum() >= enemy.sum() else -1
        return float(self.predict(own, enemy).clip(-1, 1)[0])

    def gains(self, own: Array, enemy: Array, kinds: list[int]) -> Array:
        """What each type would add, for the same cost, against an enemy like this one that is a match for us."""
        more = max(own.sum() / 4, 400)
        armies = np.tile(own, (len(kinds), 1))
        armies[np.arange(len(kinds)), self.armies.columns[kinds]] += more
        return self.predict(armies, enemy * 1.1 * (own.sum() + more) / max(enemy.sum(), 1))
