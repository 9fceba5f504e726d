"""How the kernels are compiled and run."""

import threading
from collections.abc import Callable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, wraps
from typing import Any, TypeVar, cast

import polars as pl

Function = TypeVar("Function", bound=Callable[..., object])
Item = TypeVar("Item")
Result = TypeVar("Result")

_rows_to_interpret = 0
_parts_to_register: list[Callable[..., object]] = []
_compiling = threading.Lock()


def interpret_first(rows: int = 120) -> None:
    """Run the kernels as plain Python for this many rows, with the same results.

    The default takes about as long as loading Numba, which a run on a few posts is then spared.
    """
    global _rows_to_interpret
    _rows_to_interpret = rows


def kernel(function: Function) -> Function:
    """Compiled on first use, and run without the GIL. Its first argument sizes the job."""

    @wraps(function)
    def run(rows: Sized, *others: object) -> object:
        global _rows_to_interpret
        _rows_to_interpret -= len(rows)
        with _compiling:  # Or else each thread would compile a copy of its own.
            chosen = function if _rows_to_interpret > 0 else _compiled(function)
        return chosen(rows, *others)

    return cast(Function, run)


def inlined(function: Function) -> Function:
    """Part of a kernel, compiled in line. It cannot allocate, so it counts no references."""
    _parts_to_register.append(function)
    return function


@cache
def _compiled(function: Callable[..., object]) -> Any:
    """The machine code is made on the first call, and kept on disk."""
    import numba

    register = numba.extending.register_jitable
    while _parts_to_register:
        register(forceinline=True, _nrt=False, error_model="numpy")(_parts_to_register.pop())
    dispatcher = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # Neither the package's folder nor the user's may be writable.
        dispatcher.enable_caching()
    return dispatcher


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map` on as many threads as Polars uses, so that one setting limits both."""
    if len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(function, items))
