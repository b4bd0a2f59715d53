"""How the learner sees a batch of battles: through the model's features, and through the critic's."""

from dataclasses import dataclass

import numpy as np

from combat.actions import Options, best_legal, carry_out, options
from combat.features import Features, as_matrix, features
from combat.fight import Fight
from combat.policies import attack_move
from gamedata.tables import Array
from models.qmodel import Layers, QModel, forward
from training.arena import Arena


@dataclass(frozen=True)
class Moment:
    """A batch of battles at one decision."""

    arena: Arena
    views: tuple[Fight, Fight]
    choices: Options
    rows: Features
    matrix: Array  # (battle, group, feature)

    @property
    def fight(self) -> Fight:
        return self.views[0]

    def play(self, actions: Array) -> None:
        self.arena.step(self.views, carry_out(self.fight, self.choices, actions))

    def describe(self, left: Array) -> Array:
        """(battle, input) for the critic: our groups' features, averaged by value, and some of what the fog hides.

        Only training has a critic, so it may peek. `left` is each side's value.
        """
        ours, theirs = self.views
        mean = (self.rows["share_of_army"][:, None, :] @ self.matrix)[:, 0]
        worth, share = theirs.us.value / np.maximum(left[:, 1:], 1), left[:, 0] / np.maximum(left.sum(axis=1), 1)
        unseen = (
            share,
            abs(share - 0.5),
            np.log1p(left.sum(axis=1)),
            np.minimum(abs(ours.heart - theirs.heart)[:, 0], 40),
            (worth * np.minimum(theirs.own["energy"], 150)).sum(axis=1),
            (worth * theirs.us.range).sum(axis=1),
            (worth * theirs.us.speed * 16).sum(axis=1),
            (worth * (theirs.own["buffs"] != 0)).sum(axis=1),
            theirs.holding[:, 0],
            np.full(len(left), self.arena.opponent is attack_move),
        )
        return np.concatenate([mean, np.stack(unseen, axis=1)], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Player:
    model: QModel
    critic: Layers  # none in the first round

    def look(self, arena: Arena) -> Moment:
        views = arena.views()
        choices = options(views[0])
        rows = features(views[0], choices)
        return Moment(arena, views, choices, rows, as_matrix(rows, self.model.features))

    def choose(self, moment: Moment) -> Array:
        return best_legal(moment.choices.legal, self.model.predict(moment.matrix))

    def foresee(self, described: Array, left: Array) -> Array:
        """How much more each battle will gain. The critic speaks in shares of the value that is left on both sides."""
        if not self.critic:
            return np.zeros(len(left))
        return np.clip(forward(self.critic, described)[:, 0] * left.sum(axis=1), -left[:, 0], left[:, 1])
