"""Run one function over many tasks, on every local core or on a Dask cluster."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from altlexdb.errors import AltlexError, require_extra

Task = TypeVar("Task")
Result = TypeVar("Result")

# Starting workers costs more than running this many tasks here.
_FEW_TASKS = 3


def core_count() -> int:
    """The cores that this process may use, or $ALTLEXDB_JOBS."""
    from joblib import cpu_count

    return max(1, int(os.environ.get("ALTLEXDB_JOBS") or cpu_count()))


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
    with _cluster(cluster) if cluster else _local() as (executor, workers):
        pending: deque[Future[Result]] = deque()
        try:
            for task in chain(first, tasks):
                pending.append(executor.submit(function, task))
                # Enough are queued to keep the workers busy while the caller writes a batch.
                if len(pending) >= 6 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            raise AltlexError("a worker process died, perhaps out of memory; run the command again") from error
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def _local() -> Iterator[tuple[Executor, int]]:
    # loky starts clean interpreters and, unlike multiprocessing, does not rerun the user's script in them.
    from joblib.externals.loky import ProcessPoolExecutor

    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
    pool = ProcessPoolExecutor(core_count(), initializer=_start_worker, initargs=(os.getpid(),), env=threads)
    try:
        yield pool, core_count()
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
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    require_extra("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AltlexError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
