"""sixfold train --from DIR"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from cli.console import notes, print_table, quoted, results, start_logging
from cli.evaluate import trade
from cli.train import finish, learn
from combat.policies import find_policy, load_model, policy_of
from combat.thesis.agents import AGENTS
from gamedata.mistakes import Mistake, choose
from gamedata.units import RACES
from models.files import check_writable
from models.qmodel import SHIPPED, QModel
from training.checkpoint import Checkpoint
from training.logged import read_fights, set_aside
from training.rollout.retrainer import Retrainer
from training.runs import Run, Story
from training.verdict import Verdict, judge


def _is_in_use(path: Path) -> bool:
    return path.exists() and load_model(path).training.get("recommended", True)


def current_model(out: Path, policy: str | None) -> Path:
    """The one that is named; or else the one at `out`, unless that was turned down; or else the shipped one."""
    if policy:
        if not isinstance(found := find_policy(policy), Path):
            raise Mistake(f"{found} is no model, so it cannot be retrained")
        return found
    return out if _is_in_use(out) else SHIPPED


def prepare(
    out: Path, source: Path, current: Path, learner: str | None, race: str | None, seed: int | None, resume: bool
) -> Run:
    start_logging()
    check_writable(out)
    if learner not in (None, "rollout"):
        raise Mistake(f"--from works with the rollout learner, not with {learner}")
    if (start := load_model(current)).features in AGENTS:
        raise Mistake(f"{current} is one of the thesis's models, which --from cannot retrain; name another --policy")
    race = choose("race to train", race or "all", {name: name for name in (*RACES, "all")})
    fights = set_aside(read_fights(source, race if race in RACES else None))
    engines = Counter(fight.engine for part in fights for fight in part)
    recorded = ", ".join(f"{count} on {engine}" for engine, count in engines.items())
    notes.print(f"Retraining {current} on {len(fights[0])} fights, with {len(fights[1])} kept aside ({recorded}).")
    if resume and Checkpoint.of(out).exists:
        return Run.resume(out, fights)
    return Run(out, Story(race=race, seed=seed or 0, logged_fights=len(fights[0])), start, fights)


def retrain(
    run: Run, current: Path, resume: bool, minutes: float | None, rounds: int | None, jobs: int, cluster: str | None
) -> None:
    assert run.fights and isinstance(run.learner, Retrainer)
    learn(run, resume, minutes, rounds, jobs, cluster)
    notes.print("Comparing the old model with the new.")
    old = policy_of(QModel(run.learner.features, run.learner.old, {}))
    verdict = judge(old, policy_of(run.model), run.fights[1], run.story.seed, jobs)
    _print(verdict, len(run.fights[1]))
    out = run.out
    if verdict.objection and _is_in_use(out):
        out = out.with_name(f"{out.stem}.rejected.npz")
    finish(run, replace(run.model, training=run.model.training | {"recommended": not verdict.objection}), out)
    if verdict.objection:
        results.print(f"Not recommended: {verdict.objection}. Keep playing {current}.")
    else:
        results.print(f"Recommended. Try: sixfold ladder package --policy {quoted(out)}")


def _print(verdict: Verdict, aside: int) -> None:
    rows = [
        (label, trade(one.old), trade(one.new), "{:+.0f} ({:+.0f} to {:+.0f})".format(*one.gain))
        for label, one in (
            (f"{aside} logged fights kept aside", verdict.aside),
            ("the standard suite", verdict.standard),
        )
    ]
    columns = ["", "killed / lost: old", "new", "gain in killed - lost, a battle"]
    print_table("On the practice engine, with 95% intervals", columns, rows)
