"""sixfold train"""

from math import inf
from pathlib import Path
from time import monotonic

from joblib import Parallel

from cli.choices import check_minutes
from cli.console import compile_engine, notes, progress, quoted, results
from gamedata.mistakes import Mistake, choose
from gamedata.units import RACES
from models.files import check_writable, write_atomically
from models.qmodel import QModel
from training.runs import Run, Story
from training.workers import workers

DEFAULT_MINUTES = 5


def prepare(out: Path, learner: str | None, race: str | None, seed: int | None, resume: bool) -> Run:
    """What is not given is as it was in the run that is resumed, or else the default."""
    race = race and choose("race to train", race, {name: name for name in (*RACES, "all")})
    check_writable(out)
    if resume:
        run = Run.resume(out)
        if learner and learner != run.story.learner:
            raise Mistake(f"{out} is the work of --learner {run.story.learner}, and cannot be resumed by {learner}")
        if run.checkpoint.exists and (race not in (None, run.story.race) or seed not in (None, run.story.seed)):
            raise Mistake(f"the run in {run.checkpoint.folder} has --race {run.story.race} and --seed {run.story.seed}")
        if not run.checkpoint.exists and race not in (None, run.story.race):
            run.story.race, run.story.curve = str(race), []
            run = Run(out, run.story, run.model)
        run.story.seed = run.story.seed if seed is None else seed
    else:
        learner = learner or "rollout"
        run = Run(out, Story(learner, race or ("all" if learner == "rollout" else "Terran"), seed or 0))
    if run.story.learner != "rollout" and run.story.race != "Terran":
        raise Mistake(f"the thesis's {run.story.learner} knows only Terran units: use --race terran")
    return run


def train(run: Run, resume: bool, minutes: float | None, rounds: int | None, jobs: int, cluster: str | None) -> None:
    learn(run, resume, minutes, rounds, jobs, cluster)
    finish(run, run.model, run.out)
    results.print(f"Try: sixfold eval --policy {quoted(run.out)} --policy scripted --scenarios mixed")


def learn(run: Run, resume: bool, minutes: float | None, rounds: int | None, jobs: int, cluster: str | None) -> None:
    check_minutes(minutes)
    if minutes or rounds or not (resume and run.checkpoint.exists):
        run.seconds_left, run.last_round = 60 * (minutes or (inf if rounds else DEFAULT_MINUTES)), rounds or inf
    if run.story.rounds >= run.last_round and not run.checkpoint.exists:
        raise Mistake(f"{run.out} has had {run.story.rounds} rounds already, and --rounds counts them all")
    with workers(jobs, cluster) as parallel:
        compile_engine()
        if run.checkpoint.folder.exists() and not resume:
            notes.print(f"The unfinished run in {run.checkpoint.folder} is now in {run.checkpoint.set_aside()}.")
        try:
            _show(run, parallel)
        except BaseException as stop:
            _rescue(run, isinstance(stop, KeyboardInterrupt))
            raise


def finish(run: Run, model: QModel, out: Path) -> None:
    from cli.curves import plot_learning

    model.save(out)
    run.checkpoint.remove()
    plot_learning(run.story, curve := out.with_name(f"{out.stem}.curve.png"))
    results.print(f"Saved {out} after round {run.story.rounds} on the practice engine, and {curve}.")


def _show(run: Run, parallel: Parallel) -> None:
    began, seconds, first = monotonic(), run.seconds_left, run.story.rounds
    with progress() as bar:
        task = bar.add_task("playing the first battles", total=1)
        for story in run.rounds(parallel):
            spent, line = monotonic() - began, f"round {story.rounds}: {story.states:,} states"
            line += f" after {spent:.0f} s; trades {story.curve[-1][1]:.2f} (scripted {story.scripted:.2f})"
            done = max(spent / seconds, (story.rounds - first) / (run.last_round - first))
            bar.update(task, completed=done, description=line)
            if not notes.is_terminal:
                notes.print(line)


def _rescue(run: Run, was_asked: bool) -> None:
    """A half-trained model never takes the place of another."""
    if run.checkpoint.exists:
        latest = run.checkpoint.path("model")
        if was_asked and not (run.out.exists() or run.fights):
            write_atomically(run.out, latest.read_bytes())
            latest = run.out
        again = f"sixfold train --resume --out {quoted(run.out)}" + ", with the same --from" * bool(run.fights)
        notes.print(f"Stopped. The latest model is {latest}. To go on: {again}")
