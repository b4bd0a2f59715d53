"""sixfold train --learner value, and --learner strategy"""

from importlib.util import find_spec
from itertools import islice
from math import inf
from pathlib import Path
from time import monotonic

from cli.choices import check_minutes
from cli.console import compile_engine, notes, print_table, quoted, results
from cli.train import DEFAULT_MINUTES
from gamedata.mistakes import Mistake
from gamedata.tables import joined
from maps.practice import load_board
from models.files import check_writable
from models.qmodel import QModel
from training.checkpoint import Checkpoint
from training.strategy.gathering import MAPS, gather
from training.workers import workers


def train(
    out: Path,
    name: str,
    maps: list[str],
    seed: int,
    resume: bool,
    minutes: float | None,
    rounds: int | None,
    jobs: int,
    cluster: str | None,
) -> None:
    check_minutes(minutes)
    check_writable(out)
    if not find_spec("torch"):
        raise Mistake(f'--learner {name} needs PyTorch: pip install ".[cnn]"')
    from training.strategy.learners import learner_of

    learner, checkpoint, parts = learner_of(name, list(map(load_board, maps or MAPS))), Checkpoint.of(out), []
    _open(checkpoint, f"--learner {name} --seed {seed}", resume)
    with workers(jobs, cluster) as parallel:
        compile_engine()
        end = monotonic() + 60 * (minutes or (inf if rounds else DEFAULT_MINUTES))
        try:
            for part in islice(gather(learner.play, learner.games, seed, checkpoint, parallel), rounds):
                parts.append(part)
                notes.print(
                    f"round {len(parts)}: {len(parts) * learner.games:,} games, {sum(map(len, parts)):,} states"
                )
                if monotonic() > end:
                    break
            model = learner.train(joined(parts), seed)
        except KeyboardInterrupt:
            notes.print(f"Stopped. The games so far are in {quoted(checkpoint.folder)}. To go on, add --resume.")
            raise
    model.training["rounds"] = len(parts)
    model.save(out)
    checkpoint.remove()
    _report(model)
    results.print(f"Saved {out} after round {len(parts)} on the practice engine.")


def _open(checkpoint: Checkpoint, options: str, resume: bool) -> None:
    if resume:
        if not checkpoint.path("options").exists():
            raise Mistake(f"there is no unfinished run of {options} in {checkpoint.folder}")
        if (theirs := str(checkpoint.load("options")["options"])) != options:
            raise Mistake(f"the run in {checkpoint.folder} has {theirs}")
    elif {*checkpoint.folder.glob("*.npz")} - {checkpoint.path("options")}:
        notes.print(f"The unfinished run in {checkpoint.folder} is now in {checkpoint.set_aside()}.")
    checkpoint.save("options", {"options": options})


def _report(model: QModel) -> None:
    if stages := model.training.get("stages"):
        rows = [(stage, *(f"{share:.0%}" for share in shares.values())) for stage, shares in stages.items()]
        print_table("Names the winner, in games kept aside", ["minutes", "network", "army and economy count"], rows)
    else:
        rows = [(who, f"{chance:.1%}") for who, chance in model.training["chances"].items()]
        print_table("The chance of winning after each choice, in games kept aside", ["chosen by", "chance"], rows)
