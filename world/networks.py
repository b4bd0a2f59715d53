"""The two convolutional networks as they are played: the chance of winning, and the strategic choice."""

from functools import cache
from pathlib import Path

from scipy.special import softmax

from gamedata.choices import Choice
from gamedata.mistakes import Mistake
from gamedata.tables import Array
from models.convolutions import logits
from models.qmodel import SHIPPED, QModel
from world.planes import PLANES, planes_of
from world.situation import Situation

SHIPPED_VALUE, SHIPPED_STRATEGY = SHIPPED.with_name("value.npz"), SHIPPED.with_name("strategy.npz")
OUTPUTS = {"value": 2, "strategy": len(Choice)}  # by learner. The value network's are a win and a loss.


class Network:
    def __init__(self, model: QModel) -> None:
        self.model, self._inputs = model, [PLANES.index(name) for name in model.features]

    def logits(self, situation: Situation) -> Array:
        return logits(self.model.layers, planes_of(situation).stacked[..., self._inputs])

    def win_chance(self, situation: Situation) -> float:
        return float(softmax(self.logits(situation))[0])

    def preferences(self, situation: Situation, among: tuple[Choice, ...]) -> dict[Choice, float]:
        """They add up to 1."""
        return dict(zip(among, softmax(self.logits(situation)[list(among)]).tolist(), strict=True))

    def choose(self, situation: Situation, among: tuple[Choice, ...]) -> Choice:
        return max(among, key=self.preferences(situation, among).__getitem__)


def load_network(path: Path, learner: str) -> Network:
    model = QModel.load(path)
    if not model.is_convolutional or model.outputs != OUTPUTS[learner]:
        raise Mistake(f"{path} is not a model from --learner {learner}")
    if unknown := sorted(set(model.features) - set(PLANES)):
        raise Mistake(f"the model file {path} was made for planes that this release lacks: {unknown[:5]}")
    return Network(model)


@cache
def shipped_value() -> Network:
    return load_network(SHIPPED_VALUE, "value")
