"""One ordered map for folds, grids and scoring blocks, on this machine's cores or on a Dask cluster.

Local work runs in threads: they start at once and share the network, and the heavy libraries release
the GIL. BLAS has one thread count for the whole process, and that count can change the last digits of a
result, so it is 1 wherever a task runs. That is what makes every way of running give the same numbers.
"""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from importlib import import_module
from multiprocessing.pool import ThreadPool
from typing import Any, Self, TypeVar

from threadpoolctl import ThreadpoolController

from graphrepo.errors import InputError
from graphrepo.progress import log, track

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10


class Workers:
    """`jobs` local cores, by default all that this process may use, or the workers of a Dask scheduler."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        from joblib import cpu_count

        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be at least 1, not {jobs}.")
        self.jobs: int = min(jobs or cpu_count(), cpu_count())
        self._scheduler = scheduler
        self._client: Any = None
        self._sent: tuple[object, Any] | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler:
            self._client = self._cleanup.enter_context(_connect(self._scheduler))
        return self

    def __exit__(self, *_: object) -> None:
        self._sent = None
        self._cleanup.close()

    def map(
        self,
        function: Callable[[Shared, Item, int], Result],
        shared: Shared,
        items: Iterable[Item],
        description: str,
    ) -> Iterator[Result]:
        """Yield `function(shared, item, threads)` for each item in order, working only a few items ahead.

        `function` must not change `shared`, and may use `threads` threads of its own.
        """
        listed = list(items)
        run = self._on_cluster if self._client else self._here
        yield from track(run(function, shared, listed), description, len(listed))

    def _here(self, function: Any, shared: Any, items: Sequence[Any]) -> Iterator[Any]:
        # Items that do not fill a last round share its cores, so five folds on two cores leave none idle.
        whole_rounds = len(items) - len(items) % self.jobs
        with one_blas_thread():
            for batch in filter(None, (items[:whole_rounds], items[whole_rounds:])):
                width = min(self.jobs, len(batch))
                calls = [(shared, item, self.jobs // width) for item in batch]
                if width == 1:
                    yield from (function(*call) for call in calls)
                    continue
                # Unlike an executor's threads, these do not make Ctrl-C wait for a running fit.
                with ThreadPool(width) as pool:
                    yield from _in_order((pool.apply_async(function, call).get for call in calls), 2 * width)

    def _on_cluster(self, function: Any, shared: Any, items: Sequence[Any]) -> Iterator[Any]:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        slots = sum(self._client.nthreads().values())
        if not slots:
            log.info(f"Waiting for a worker to join the Dask scheduler at {self._scheduler}.")
        held = self._send(shared)
        futures = (self._client.submit(partial(_call, function, item), held, pure=False) for item in items)
        try:
            yield from _in_order((future.result for future in futures), max(4 * slots, 16))
        except KilledWorker:
            raise InputError(
                "One task killed several Dask workers in turn. Give each worker more memory or fewer threads."
            ) from None
        except FutureCancelledError:
            raise InputError(
                f"The Dask scheduler at {self._scheduler} dropped the work. Check that it still runs."
            ) from None

    def _send(self, shared: Any) -> Any:
        """As a task and not by `scatter`, so that the scheduler can make it again when a worker dies."""
        if self._sent is None or self._sent[0] is not shared:
            unpack = partial(pickle.loads, import_module("cloudpickle").dumps(shared))
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._sent = shared, self._client.submit(unpack, pure=False)
        return self._sent[1]


def _in_order(started: Iterator[Callable[[], Result]], ahead: int) -> Iterator[Result]:
    """Taking from `started` starts a task, and gives the call that waits for its result."""
    running: deque[Callable[[], Result]] = deque()
    for wait in started:
        running.append(wait)
        if len(running) > ahead:
            yield running.popleft()()
    while running:
        yield running.popleft()()


def one_blas_thread() -> Any:
    return _controller().limit(limits=1, user_api="blas")


@cache
def _controller() -> ThreadpoolController:
    # A controller reaches only libraries that are loaded, and SciPy brings its own BLAS.
    import_module("scipy.linalg")
    return ThreadpoolController()


def _call(function: Any, item: Any, shared: Any) -> Any:
    # Never undone: another task may be running in the same worker.
    one_blas_thread()
    return function(shared, item, 1)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: install graphrepo[dask].") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
