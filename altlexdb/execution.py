"""Run one function over many tasks, on every local core or on a Dask cluster."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from typing import TypeVar

from altlexdb.errors import AltlexError, require_extra
from altlexdb.progress import log

Task = TypeVar("Task")
Result = TypeVar("Result")
# An executor, and a function that counts its workers.
Pool = tuple[Executor, Callable[[], int]]

# Starting workers costs more than running this many tasks here.
_FEW_TASKS = 3
# Enough are queued to keep the workers busy while the caller writes a batch.
_TASKS_PER_WORKER = 6


def core_count() -> int:
    """The cores that this process may use, or $ALTLEXDB_JOBS."""
    from joblib import cpu_count

    jobs = os.environ.get("ALTLEXDB_JOBS", "").strip() or str(cpu_count())
    if not jobs.isdecimal() or not int(jobs):
        raise AltlexError(f"$ALTLEXDB_JOBS is {jobs!r}, but must be a number of processes, from 1")
    return int(jobs)


def batched(items: Iterable[Task], weight: Callable[[Task], int], limit: int) -> Iterator[list[Task]]:
    """Group items in order, closing each group when its weight reaches the limit."""
    batch: list[Task] = []
    total = 0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def run_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], cluster: str | None = None
) -> Iterator[Result]:
    """Yield `function(task)` for each task, in order, with a bounded number in flight.

    The function must be importable and use one core. A task carries all that it needs, because a
    cluster's workers share no disk. Do not hold a connection to the store while iterating.
    """
    tasks = iter(tasks)
    first = list(islice(tasks, _FEW_TASKS + 1))
    if not first or (cluster is None and (len(first) <= _FEW_TASKS or core_count() == 1)):
        yield from map(function, chain(first, tasks))
        return
    with _cluster(cluster) if cluster else _local() as (executor, count_workers):
        pending: deque[Future[Result]] = deque()
        try:
            for task in chain(first, tasks):
                pending.append(executor.submit(function, task))
                while len(pending) >= _TASKS_PER_WORKER * count_workers():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def _local() -> Iterator[Pool]:
    # loky starts clean interpreters and, unlike multiprocessing, does not rerun the user's script in them.
    from joblib.externals.loky import ProcessPoolExecutor

    cores = core_count()
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
    pool = ProcessPoolExecutor(cores, initializer=_start_worker, initargs=(os.getpid(),), env=threads)
    try:
        yield pool, lambda: cores
    except BrokenExecutor as error:
        raise AltlexError(
            "a worker process died, perhaps out of memory. Run the command again; $ALTLEXDB_JOBS sets how many run"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and exit when the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            threading.Event().wait(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AltlexError(f"no Dask scheduler answers at {address}: {error}") from error

    # Workers come and go, so they are counted again every second.
    @lru_cache(1)
    def threads(_second: int) -> int:
        return sum(client.nthreads().values())

    with client:
        try:
            if not threads(0):
                log.warning("waiting for a worker to join the scheduler at %s", address)
            yield client.get_executor(pure=False), lambda: max(1, threads(int(time.monotonic())))
        except KilledWorker as error:
            raise AltlexError(f"one task killed several workers, perhaps for lack of memory: {error}") from error
        except ImportError as error:
            raise AltlexError(f"{error}; install the same altlexdb on the scheduler and every worker") from error
        except (CancelledError, ClosedClientError, CommClosedError) as error:
            raise AltlexError(f"the scheduler at {address} has gone; run the command again to resume") from error
