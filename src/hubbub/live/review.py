"""A person's labels, kept beside the model's: corrections, and answers for a random sample."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubbub.live.database import IN_LIST, listed
from hubbub.live.store import POSTS, STORED, Store, announce

UNREVIEWED = "corrected IS NULL AND sentiment IS NOT NULL"

_RANKS = 2**32
_NUMBERS_AT_ONCE = 1 << 16


class Sample(NamedTuple):
    posts: pl.DataFrame  # The next to check.
    checked: int
    is_behind: bool  # Whether newer posts must be checked before the sample is fair to them.


def correct(
    store: Store, number: int, labels: Mapping[str, str | None], *, is_sampled: bool = False
) -> bool:
    """Set a post's `sentiment` or `kind`, or clear it with None. False if the post is gone."""
    with store.writing() as db:
        if "kind" in labels:
            db.execute(
                "UPDATE posts SET corrected_kind = ? WHERE number = ?", (labels["kind"], number)
            )
        if "sentiment" in labels:
            db.execute(
                "UPDATE posts SET corrected = ?1, checked = iif(?2 OR checked NOT NULL, ?1, NULL) "
                "WHERE number = ?3",
                (labels["sentiment"], is_sampled, number),
            )
        announce(db)
        return bool(db.execute("SELECT 1 FROM posts WHERE number = ?", [number]).fetchall())


def corrections(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM posts WHERE corrected IS NOT NULL"))


def sample(store: Store, size: int) -> Sample:
    """The first unchecked posts in a random order of them all.

    A post's place in the order never changes, so later posts fall into it evenly and top it up.
    """
    query = "SELECT number FROM posts WHERE corrected IS NOT NULL AND checked IS NOT NULL"
    checked = np.array([number for (number,) in store.rows(query)], np.uint32)
    last = store.value("SELECT max(number) FROM posts") or 0
    is_open = f"number {IN_LIST} AND checked IS NULL AND sentiment IS NOT NULL"
    wanted = 2 * (len(checked) + size)
    while True:
        numbers = _first(wanted, last)
        found = store.rows(f"SELECT number FROM posts WHERE {is_open}", listed(numbers.tolist()))
        if len(found) >= size or wanted >= last:
            break
        wanted *= 8
    numbers = numbers[np.isin(numbers, found)][:size]
    order = pl.DataFrame({"number": numbers}).cast(pl.Int64)
    posts = store.frame(STORED, f"{POSTS} WHERE number {IN_LIST}", listed(order["number"]))
    is_behind = len(numbers) > 0 and bool((_rank(checked) > _rank(numbers)[0]).any())
    return Sample(order.join(posts, on="number", maintain_order="left"), len(checked), is_behind)


def _first(wanted: int, last: int) -> NDArray[np.uint32]:
    """About that many of the numbers up to `last`, in order of rank."""
    bar, found = min(_RANKS * wanted // max(last, 1), _RANKS - 1), [np.zeros(0, np.uint32)]
    for start in range(1, last + 1, _NUMBERS_AT_ONCE):
        numbers = np.arange(start, min(start + _NUMBERS_AT_ONCE, last + 1), dtype=np.uint32)
        found.append(numbers[_rank(numbers) <= bar])
    numbers = np.concatenate(found)
    return numbers[np.argsort(_rank(numbers))]


def _rank(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """MurmurHash3's last step, which shuffles all 32-bit numbers."""
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        numbers = (numbers ^ numbers >> shift) * np.uint32(factor)
    return numbers
