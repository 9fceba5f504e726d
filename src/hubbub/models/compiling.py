"""How the kernels are compiled and run."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, cast

import numba
import polars as pl

Function = TypeVar("Function", bound=Callable[..., object])
Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Kernels run without the GIL."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # Neither the package's folder nor the user's may be writable.
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Part of a kernel, compiled in line. It cannot allocate, so it counts no references."""
    return cast(Function, numba.njit(function, forceinline=True, _nrt=False, error_model="numpy"))


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map` on as many threads as Polars uses, so that one setting limits both."""
    if len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(function, items))
