"""One run of any learner: round after round, each saved, with a point on its learning curve."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from combat.policies import BASELINES, Policy, load_model, policy_of
from combat.thesis.agents import AGENTS
from gamedata.mistakes import Mistake
from gamedata.tables import Array
from gamedata.units import RACES
from models.qmodel import Layers, QModel
from training.checkpoint import Checkpoint
from training.evaluation import evaluate, fight_out
from training.logged import LoggedFight
from training.rollout.learner import RolloutLearner
from training.rollout.retrainer import Retrainer
from training.scenarios import MIXED_ODDS, Scenario, draw
from training.sites import Field
from training.thesis.learners import ClassifierLearner, TableLearner

PROBE_BATTLES, PROBE_SUPPLIES, PROBE_DECISIONS = 120, (8, 24), 100
Fights = tuple[list[LoggedFight], list[LoggedFight]]  # to learn from, and kept aside


class Learner(Protocol):
    features: tuple[str, ...]

    @property
    def layers(self) -> Layers: ...

    @property
    def about(self) -> dict[str, Any]: ...

    def tasks(self, number: int, rng: np.random.Generator) -> Sequence[Callable[[], Any]]: ...

    def learn(self, results: Iterator[Any], number: int, rng: np.random.Generator) -> int: ...

    def save(self, checkpoint: Checkpoint) -> dict[str, Any]: ...

    def restore(self, checkpoint: Checkpoint, state: Mapping[str, Array]) -> None: ...


LEARNERS: dict[str, Callable[["Story", QModel | None], Learner]] = {
    "rollout": lambda story, start: RolloutLearner(story.races, start),
    "table": lambda story, start: TableLearner(start=start),
    "classifier": lambda story, start: ClassifierLearner(np.random.default_rng(story.seed), start=start),
}


@dataclass
class Story:
    """How a model was made, as its file tells it."""

    learner: str = "rollout"
    race: str = "all"
    seed: int = 0
    rounds: int = 0
    states: int = 0
    curve: list[tuple[int, float]] = field(default_factory=list)  # states, and the trade ratio on the probe
    scripted: float | None = None  # on the probe
    logged_fights: int = 0  # that it was retrained on

    @property
    def races(self) -> tuple[str, ...]:
        return (self.race,) if self.race in RACES else tuple(RACES)

    @classmethod
    def told_by(cls, model: QModel, path: Path) -> "Story":
        told = model.training
        learner = AGENTS[model.features][0] if model.features in AGENTS else "rollout"
        try:
            seed, rounds, states = (abs(int(told.get(name, 0))) for name in ("seed", "rounds", "states"))
            curve = [(int(states), float(ratio)) for states, ratio in told.get("curve", ())]
        except (TypeError, ValueError, OverflowError) as error:
            raise Mistake(f"the model file {path} has a damaged record of its training: {error}") from error
        return cls(learner, str(told.get("race", "Terran")), seed, rounds, states, curve)


def _probe(policy: Policy, races: tuple[str, ...]) -> float:
    """The trade ratio in the same small battles each time. They are only watched, never learnt from."""
    rng = np.random.default_rng(PROBE_BATTLES)
    pairs = zip(np.resize(np.repeat(races, 3), PROBE_BATTLES).tolist(), list(RACES) * PROBE_BATTLES, strict=False)
    battles = [draw(rng, pair, rng.uniform(*PROBE_SUPPLIES), MIXED_ODDS, Field.OPEN) for pair in pairs]
    return round(fight_out(policy, battles, list(range(len(battles))), longest=PROBE_DECISIONS).trade_ratio or 0, 3)


def _probe_logged(policy: Policy, battles: list[Scenario]) -> float:
    outcomes = evaluate(policy, [battles], 0, play=partial(fight_out, longest=PROBE_DECISIONS))
    return round(outcomes[0].trade_ratio or 0, 3)


class Run:
    def __init__(self, out: Path, story: Story, start: QModel | None = None, fights: Fights | None = None) -> None:
        self.out, self.story, self.checkpoint, self.fights = out, story, Checkpoint.of(out), fights
        self.learner = Retrainer(fights[0], start) if fights else LEARNERS[story.learner](story, start)
        self._probe = partial(_probe, races=story.races)
        if fights:
            self._probe = partial(_probe_logged, battles=[one.scenario() for one in fights[1][:PROBE_BATTLES]])
        # When it is to stop. A resumed run takes these over.
        self.seconds_left, self.last_round = np.inf, np.inf

    @classmethod
    def resume(cls, out: Path, fights: Fights | None = None) -> "Run":
        """From the checkpoint of a run that was cut short, or else from the finished model."""
        checkpoint = Checkpoint.of(out)
        if not checkpoint.exists:
            if not out.exists():
                raise Mistake(f"there is nothing to resume: neither {out} nor a run in {checkpoint.folder} exists")
            model = load_model(out)
            return cls(out, Story.told_by(model, out), model)
        state = checkpoint.load("state")
        try:
            story = Story(**json.loads(str(state["story"])))
            if bool(story.logged_fights) != bool(fights):
                raise ValueError(f"it was begun {'without' if fights else 'with'} --from")
            run = cls(out, story, None, fights)
            if tuple(state["features"]) != run.learner.features:
                raise ValueError("it was made for other features")
            run.learner.restore(checkpoint, state)
            run.seconds_left, run.last_round = state["limits"].tolist()
        except (KeyError, TypeError, ValueError) as error:
            raise Mistake(f"cannot resume from {checkpoint.folder}: {error}") from error
        return run

    @property
    def model(self) -> QModel:
        about = {"engine": "sim", **asdict(self.story), "settings": self.learner.about}
        return QModel(self.learner.features, self.learner.layers, about)

    def rounds(self, parallel: Parallel) -> Iterator[Story]:
        """Yields once each round is saved. Neither the number of workers nor a resume changes what a round does."""
        story, took = self.story, 0.0
        while story.rounds < self.last_round and self.seconds_left > took / 2:
            began = monotonic()
            with threadpool_limits(1):
                self._play_round(parallel)
            took = monotonic() - began
            self.seconds_left -= took
            state = self.learner.save(self.checkpoint) | {"story": json.dumps(asdict(story))}
            self.model.save(self.checkpoint.path("model"))
            limits = max(self.seconds_left, 1), self.last_round
            self.checkpoint.save("state", state | {"limits": limits, "features": self.learner.features})
            yield story

    def _play_round(self, parallel: Parallel) -> None:
        story = self.story
        rng = np.random.default_rng([story.seed, story.rounds])
        tasks = self.learner.tasks(story.rounds + 1, rng)
        policies = [policy_of(self.model), *([BASELINES["scripted"]] if story.scripted is None else [])]
        # A task carries its own data: arguments would be left on one of Dask's workers, and lost with it.
        results = parallel([delayed(task)() for task in (*tasks, *(partial(self._probe, one) for one in policies))])
        states = self.learner.learn(islice(results, len(tasks)), story.rounds + 1, rng)
        ratio, *baseline = results
        story.curve.append((story.states, ratio))
        story.rounds, story.states = story.rounds + 1, story.states + states
        story.scripted = baseline[0] if baseline else story.scripted
