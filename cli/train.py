"""sixfold train"""

from dataclasses import replace
from pathlib import Path
from time import monotonic

from cli.choices import check_minutes
from cli.console import compile_engine, notes, progress, results
from gamedata.mistakes import choose
from models.files import check_writable
from training.learner import Settings, learn

DEFAULT_MINUTES = 5
BATCHES_PER_MINUTE = 2.4


def train(out: Path, learner: str, race: str, minutes: float | None, rounds: int | None, seed: int, jobs: int) -> None:
    choose("learner", learner, {"rollout": None})
    choose("race to train", race, {"Terran": None})
    check_minutes(minutes)
    check_writable(out)
    compile_engine()
    seconds = 60 * (minutes or (float("inf") if rounds else DEFAULT_MINUTES))
    settings = Settings()
    if minutes and not rounds:  # a short run gets short rounds
        settings = replace(settings, batches=round(min(max(BATCHES_PER_MINUTE * minutes, 1), settings.batches)))
    began = monotonic()
    with progress() as bar:
        task = bar.add_task("playing the first battles", total=1)
        for done, model in enumerate(learn(settings, seed, jobs), 1):
            spent = monotonic() - began
            line = f"round {done}: {model.training['states']:,} states tried in {spent:.0f} s"
            bar.update(task, completed=max(spent / seconds, done / rounds if rounds else 0), description=line)
            if not notes.is_terminal:
                notes.print(line)
            if done == rounds or spent + spent / done / 2 > seconds:
                break
    model.save(out)
    results.print(
        f"Saved {out}: {done} rounds on the practice engine. Try: sixfold eval --policy {out} --policy scripted"
    )
