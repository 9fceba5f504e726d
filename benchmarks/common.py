"""What the benchmarks share: the data, a clock and a table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import polars as pl

SHARED = Path(os.environ.get("HUBBUB_SHARED", Path(__file__).parents[2] / "shared"))
DATA = SHARED / "data"
HUBBUB = (sys.executable, "-m", "hubbub")


def rows(name: str, split: str | None = None) -> pl.DataFrame:
    """A public set, such as "sentiment/airline", or one split of it."""
    table = pl.read_parquet(DATA / f"{name}.parquet")
    return table if split is None else table.filter(split=split)


def seconds(work: Callable[[], object], *, repeats: int = 1) -> float:
    """The shortest time that `work` took."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*command: str | Path) -> tuple[float, float]:
    """A command's seconds and its peak memory in MB."""
    # A child's peak starts at its parent's size, so a small process in between measures it.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - start, resource.getrusage(-1).ru_maxrss / 1024)"
    )
    measuring = [sys.executable, "-c", measure, *command]
    took, peak = subprocess.check_output(measuring, stderr=subprocess.DEVNULL).split()
    return float(took), float(peak)


def print_table(header: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, a line as each is measured."""
    print()
    for line in (header, ["---"] * len(header)):
        print(f"| {' | '.join(line)} |")
    for line in lines:
        print(f"| {' | '.join(map(_cell, line))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3f}"
    return "" if value is None else str(value)
