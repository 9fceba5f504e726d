"""Keep the rows of a large table that hold a name, as a user would type that name."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import names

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
        is_used = column is not None and (must or self._typed)
        self.key = (pl.col(str(column)).cast(pl.String) if is_used else pl.lit("")).alias(
            f"_{what}"
        )
        self._seen: Counter[str] = Counter()
        self.wording = ""

    def narrow(self, table: pl.DataFrame) -> pl.DataFrame:
        counts = dict(table.group_by(self.key).len().drop_nulls().rows())
        self._seen.update(counts)
        if self._typed:
            wanted = [name for typed in self._typed for name in _holding(typed, counts)]
            return table.filter(self.key.is_in(wanted))
        # With several and none chosen there will be no result, so only their names are gathered.
        return table.clear() if len(set(map(names.plain, self._seen)) - {""}) > 1 else table

    def settle(self, totals: pl.DataFrame) -> pl.DataFrame:
        option = f"--{self._what}"
        if not self._typed:
            if len(set(map(names.plain, self._seen)) - {""}) > 1:
                raise HubbubError(
                    f"The outcome is about {len(self._seen):,} companies. Choose with {option}: "
                    f"{self._listed(self._seen)}."
                )
            return totals
        wanted = []
        for typed in self._typed:
            holding = _holding(typed, self._seen)
            found = [name for name in holding if names.plain(name) == names.plain(typed)] or holding
            if not found or (self._must and len(set(map(names.plain, found))) > 1):
                raise HubbubError(
                    f"{'More than one' if found else 'No'} {self._what} in the outcome matches "
                    f"{typed!r}. Give {option} one of: {self._listed(found or self._seen)}."
                )
            wanted += found
        self.wording = f" for {self._listed(wanted)}"
        return totals.filter(pl.col(f"_{self._what}").is_in(wanted))

    def _listed(self, chosen: Sequence[str] | Counter[str]) -> str:
        largest = sorted(set(chosen), key=lambda name: (-self._seen[name], name))
        more = f" and {len(largest) - _LISTED:,} more" * (len(largest) > _LISTED)
        return "; ".join(name[:80] for name in largest[:_LISTED]) + more


def _holding(typed: str, known: Counter[str] | dict[str, int]) -> list[str]:
    return [name for name in known if names.plain(typed) in names.plain(name)]
