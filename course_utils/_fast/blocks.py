"""Long computations, a block of rows at a time: bounded memory, all cores, and a progress bar."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from threading import Lock
from typing import ParamSpec, TypeVar

import scipy.linalg  # noqa: F401  (loads the BLAS libraries, so that the controller finds them)
from threadpoolctl import ThreadpoolController

from .progress import progress

BLOCK_CELLS = 250_000  # 2 MB of float64, which stays in the processor's cache
Result = TypeVar("Result")
Parameters = ParamSpec("Parameters")
_libraries = ThreadpoolController()
# A slider can call us while a cell is running, and numba's thread pool cannot serve two callers at once.
one_parallel_loop_at_a_time = Lock()


def one_blas_thread(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A decorator that makes a function give the same result on any number of cores.

    BLAS is the library behind NumPy's matrix products. With several threads, it adds numbers in an order
    that depends on the number of cores, and t-SNE can magnify a change in the last digit into a different
    map. So BLAS gets one thread while the function runs, and we share out blocks of rows with `in_threads`.
    """

    @wraps(function)
    def limited(*args: Parameters.args, **options: Parameters.kwargs) -> Result:
        with _libraries.limit(limits=1, user_api="blas"):
            return function(*args, **options)

    return limited


def n_threads() -> int:
    """Return the number of threads to use. A shared server can limit it with NUMBA_NUM_THREADS."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or min(os.cpu_count() or 1, 8))


def row_blocks(n_rows: int, cells_per_row: int, min_rows: int = 1) -> list[slice]:
    """Cut the rows into blocks, so that no N x N array is ever needed."""
    size = max(min_rows, BLOCK_CELLS // cells_per_row)
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def in_threads(description: str, work: Callable[[slice], Result], blocks: list[slice]) -> Iterator[Result]:
    """Yield `work(block)` for each block, in order. If the user interrupts, the waiting blocks are cancelled."""
    if len(blocks) == 1:
        yield work(blocks[0])
        return
    pool = ThreadPoolExecutor(n_threads())
    try:
        yield from progress(description, pool.map(work, blocks), len(blocks))
    finally:
        pool.shutdown(cancel_futures=True)
