"""sixfold train --learner odds"""

from math import inf
from pathlib import Path
from time import monotonic

import numpy as np
from joblib import delayed

from cli.choices import check_minutes
from cli.console import compile_engine, notes, results
from cli.train import DEFAULT_MINUTES
from models.files import check_writable
from training import odds
from training.policies import load_policy
from training.workers import workers


def train(
    out: Path, policy: str, seed: int, minutes: float | None, rounds: int | None, jobs: int, cluster: str | None
) -> None:
    check_minutes(minutes)
    check_writable(out)
    fighter, batches, number = load_policy(policy), [], 0
    with workers(jobs, cluster) as parallel:
        compile_engine()
        end = monotonic() + 60 * (minutes or (inf if rounds else DEFAULT_MINUTES))
        while not number or (number < (rounds or inf) and monotonic() < end):
            batches += parallel(delayed(odds.fight_batch)(fighter, (seed, number, n)) for n in range(odds.BATCHES))
            notes.print(f"round {(number := number + 1)}: {sum(len(rows) for rows, _ in batches):,} battles")
    rows, outcomes = map(np.concatenate, zip(*batches, strict=True))
    odds.fit(rows, outcomes, seed % 2**31, results.print).save(out)
    results.print(f"Saved {out} after round {number} on the practice engine.")
