"""Who plays the battles: this machine's cores, or a Dask cluster, through joblib either way."""

import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager

from joblib import Parallel, parallel_config

from gamedata.mistakes import Mistake

PATIENCE = 10  # seconds to wait for the scheduler, and for a first worker


@contextmanager
def workers(jobs: int, cluster: str | None) -> Iterator[Parallel]:
    """Its calls play their tasks while the caller goes on, and give the results in order."""
    # joblib would give advice on the tasks that Ctrl-C leaves undone.
    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")
    with _cluster(cluster) if cluster is not None else parallel_config(n_jobs=jobs):
        try:
            # With a longer queue than that, Ctrl-C crashes a thread of joblib's.
            yield Parallel(batch_size=1, pre_dispatch="all" if cluster else "2*n_jobs", return_as="generator")
        except BrokenExecutor as error:
            raise Mistake("a worker process was killed, perhaps for want of memory") from error


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise Mistake('--cluster needs Dask: pip install ".[cluster]"') from error
    try:
        client = Client(address.strip() or "://", timeout=PATIENCE)
    except (OSError, ValueError, AssertionError) as error:
        raise Mistake(f"cannot reach a Dask scheduler at {address!r}: {error}") from error
    with client, parallel_config("dask", n_jobs=-1):
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
            yield
        except TimeoutError as error:
            raise Mistake(f"the Dask scheduler at {address!r} has no workers") from error
        except (CancelledError, KilledWorker) as error:
            raise Mistake(f"the Dask cluster at {address!r} failed: {error!r}") from error
