"""Run one function over many tasks, on every local core or on a Dask cluster."""

import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from altlexdb.errors import AltlexError, require_extra
from altlexdb.progress import log

Task = TypeVar("Task")
Result = TypeVar("Result")

# Starting workers costs more than running this many tasks here.
_FEW_TASKS = 3
# Enough are queued to keep the workers busy while the caller writes a batch.
_TASKS_PER_WORKER = 6


class _Pool(NamedTuple):
    submit: Callable[..., Any]
    gather: Callable[[list[Any]], Iterable[Any]]
    count_workers: Callable[[], int]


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
    with _cluster(cluster) if cluster else _local() as pool:
        pending: deque[Any] = deque()
        for task in chain(first, tasks):
            pending.append(pool.submit(function, task))
            while len(pending) >= _TASKS_PER_WORKER * pool.count_workers():
                yield from pool.gather(_take_next(pending))
        while pending:
            yield from pool.gather(_take_next(pending))


def _take_next(pending: deque[Any]) -> list[Any]:
    """The oldest future, or all that are done from it on, since a cluster hands those over in one round trip."""
    futures = [pending.popleft()]
    while pending and futures[-1].done() and pending[0].done():
        futures.append(pending.popleft())
    return futures


@contextmanager
def _local() -> Iterator[_Pool]:
    # loky starts clean interpreters and, unlike multiprocessing, does not rerun the user's script in them.
    from joblib.externals.loky import ProcessPoolExecutor

    cores = core_count()
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
    pool = ProcessPoolExecutor(cores, initializer=_start_worker, initargs=(os.getpid(),), env=threads)
    try:
        yield _Pool(pool.submit, partial(map, Future.result), lambda: cores)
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
def _cluster(address: str) -> Iterator[_Pool]:
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError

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
            # Dask's own Executor is no use here: it waits for ever when the scheduler dies.
            yield _Pool(
                partial(client.submit, pure=False), client.gather, lambda: max(1, threads(int(time.monotonic())))
            )
        except KilledWorker as error:
            raise AltlexError(f"one task killed several workers, perhaps for lack of memory: {error}") from error
        except ImportError as error:
            raise AltlexError(f"{error}; install the same altlexdb on the scheduler and every worker") from error
        except (CancelledError, ClosedClientError, OSError) as error:
            # Dask would log a traceback as it gives up reconnecting.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            raise AltlexError(f"the scheduler at {address} has gone; run the command again to resume") from error
