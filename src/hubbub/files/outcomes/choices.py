"""Keep the rows of a large table that hold a name, as a user would type that name."""

from collections import Counter
from collections.abc import Collection, Sequence

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import names

EVERY = "*"
_LISTED = 10


class Choice:
    """Which companies, say, to keep. If it `must` be made, they are never mixed unasked.

    What was typed may be part of a name. Whether it is also a whole one is known only at the end,
    so `narrow` keeps all that could be meant, and `settle` then decides.
    """

    def __init__(
        self,
        what: str,
        typed: str | Sequence[str],
        first: pl.DataFrame,
        headings: Sequence[str],
        *,
        must: bool = False,
    ) -> None:
        self._what, self._must = what, must
        self._typed = [typed] if isinstance(typed, str) else list(typed)
        column = next((name for name in first.columns if names.plain(name) in headings), None)
        if self._typed and column is None:
            raise HubbubError(f"The outcome has no column of {what}, so leave out --{what}.")
        key = pl.col(column).cast(pl.String) if column and (must or self._typed) else pl.lit("")
        self.key = key.fill_null("").alias(what)
        self.wording = ""
        self._rows: Counter[str] = Counter()
        self._plain: dict[str, str] = {}

    def narrow(self, table: pl.DataFrame) -> pl.DataFrame:
        counts = dict(table.group_by(self.key).len().rows())
        self._rows.update(counts)
        self._plain |= {name: names.plain(name) for name in counts.keys() - self._plain.keys()}
        if self._typed:
            wanted = [name for typed in self._typed for name in self._holding(typed)]
            return table.filter(self.key.is_in(wanted))
        # With several and none chosen there will be no result, so only their names are gathered.
        return table.clear() if self._are_several(self._rows) else table

    def settle(self, totals: pl.DataFrame) -> pl.DataFrame:
        if not self._typed and self._are_several(self._rows):
            raise self._refusal(f"The outcome has more than one {self._what}", self._rows)
        wanted = [name for typed in self._typed for name in self._meant(typed)]
        if not wanted:
            return totals
        self.wording = f" for {self._listed(wanted)}"
        return totals.filter(pl.col(self._what).is_in(wanted))

    def _meant(self, typed: str) -> list[str]:
        holding = self._holding(typed)
        if typed == EVERY:
            return holding
        found = [name for name in holding if self._plain[name] == names.plain(typed)] or holding
        if not found or (self._must and self._are_several(found)):
            many = "More than one" if found else "No"
            problem = f"{many} {self._what} in the outcome matches {typed!r}"
            raise self._refusal(problem, found or self._rows)
        return found

    def _holding(self, typed: str) -> list[str]:
        part = names.plain(typed)
        return [name for name, plain in self._plain.items() if part in plain]

    def _are_several(self, chosen: Collection[str]) -> bool:
        return len({self._plain[name] for name in chosen} - {""}) > 1

    def _refusal(self, problem: str, choices: Collection[str]) -> HubbubError:
        return HubbubError(
            f"{problem}. Give --{self._what} '{EVERY}' for all, or one of: {self._listed(choices)}."
        )

    def _listed(self, chosen: Collection[str]) -> str:
        largest = sorted(set(chosen) - {""}, key=lambda name: (-self._rows[name], name))
        more = f" and {len(largest) - _LISTED:,} more" * (len(largest) > _LISTED)
        return "; ".join(name[:80] for name in largest[:_LISTED]) + more
