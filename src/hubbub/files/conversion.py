"""Turn one source's tables into post tables, all in the same way."""

from collections.abc import Callable, Iterable

import polars as pl

from hubbub.files import columns, exports, values
from hubbub.files.account import FileAccount
from hubbub.files.options import ReadOptions
from hubbub.files.times import Times
from hubbub.posts import LABEL_COLUMNS, POST_COLUMNS, PROBABILITIES, unused

_OPTIONS = {"text": "text", "created_at": "time", "id": "id", "author": "author"}


class Conversion:
    """Chooses columns from a source's first table, and converts that and the ones after it.

    `again` reads the source's tables anew, for when its first dates do not settle their order.
    """

    def __init__(
        self,
        first: pl.DataFrame,
        options: ReadOptions,
        account: FileAccount,
        again: Callable[[], Iterable[pl.DataFrame]] = tuple,
    ) -> None:
        self._account, self._rows = account, 0
        # Posts that have been mapped once must not be unescaped again.
        is_mapped = account.platform or is_own_output(first.columns)
        export = None if is_mapped else exports.recognise(first)
        mapped = export.columns_for(first) if export else {}
        self._chosen = columns.choose(first, options, filled=mapped)
        self._recipes = mapped | {role: pl.col(name) for role, name in self._chosen.items()}
        if dates := self._chosen.get("created_at"):
            self._add_clock(first, dates)
        # A spreadsheet cell has no zone, but Hubbub wrote its own in UTC.
        self._is_zone_known = is_own_output(first.columns) and dates == "created_at"
        self._times = Times(
            "UTC" if self._is_zone_known else options.timezone,
            options.day_first,
            lambda: (self._own(table, "created_at") for table in again()),
        )
        if export:
            account.platform = export.name
            if options.day_first is None:
                self._times.day_first = export.day_first
        account.columns = {
            option: " + ".join(dict.fromkeys(self._recipes[role].meta.root_names()))
            for role, option in _OPTIONS.items()
            if role in self._recipes
            and (export or not account.platform)
            and first.columns != ["text"]
        }

    def __call__(self, table: pl.DataFrame) -> pl.DataFrame:
        """The table's own columns as they are, and after them those of the post table.

        An own column whose name is needed for something else moves to NAME_input, as do values
        that could not be converted.
        """
        self._adopt_new_columns(table)
        added: list[pl.Series] = []
        for role in POST_COLUMNS:
            if role not in self._recipes:
                continue
            own = self._own(table, role)
            converted, lost = self._convert(role, own)
            added.append(converted.alias(role))
            if role in table.columns and role not in self._recipes[role].meta.root_names():
                added.append(table[role].alias(unused(role, table.columns)))
            elif role in table.columns and lost is not None:
                kept = pl.select(pl.when(lost).then(values.texts(own))).to_series()
                added.append(kept.alias(unused(role, table.columns)))
        if self._times.used_timezone and not self._is_zone_known:
            self._account.note(
                f"Times with no zone were read as {self._times.timezone} (see --timezone)."
            )
        self._rows += len(table)
        return _with_typed_probabilities(table.with_columns(added))

    def _adopt_new_columns(self, table: pl.DataFrame) -> None:
        """In JSON a field may first turn up late in the file."""
        for role in POST_COLUMNS:
            if role in table.columns and role not in self._recipes:
                self._recipes[role] = pl.col(role)

    def _add_clock(self, table: pl.DataFrame, dates: str) -> None:
        if clocks := columns.clock_column(table, dates):
            day = pl.col(dates).cast(pl.String).str.strip_suffix(" 00:00:00")
            clock = pl.col(clocks).cast(pl.String).str.replace(r"^1899-12-3\d ", "")
            self._recipes["created_at"] = pl.concat_str(
                day, clock, separator=" ", ignore_nulls=True
            )

    def _own(self, table: pl.DataFrame, role: str) -> pl.Series:
        recipe = self._recipes[role]
        absent = set(recipe.meta.root_names()) - set(table.columns)
        nulls = (pl.lit(None, pl.String).alias(name) for name in absent)
        return table.with_columns(nulls).select(recipe).to_series()

    def _convert(self, role: str, own: pl.Series) -> tuple[pl.Series, pl.Series | None]:
        """The values in their proper type, and which were lost on the way, if any were."""
        what = f"values that could not be read as {role}, and were left empty"
        match POST_COLUMNS[role]:
            case pl.Datetime():
                converted = self._times(own)
            case pl.Int64():
                converted = values.counts(own)
            case pl.Boolean():
                converted = values.flags(own)
            case _ if role.endswith("id"):
                converted = values.ids(own)
                converted = converted.set(values.rounded(converted), None)
                what = (
                    f"values of {role} that a spreadsheet has rounded, and that were not used "
                    "(export them again as text)"
                )
            case _:
                return values.texts(own), None
        if converted.null_count() == own.null_count():
            return converted, None
        lost = converted.is_null() & values.says_something(own)
        if not lost.any():
            return converted, None
        at = lost.arg_true()[0]
        place = f"first in post {self._rows + at + 1:,}"
        self._account.doubt(what, place, int(lost.sum()))
        return converted, lost


def is_own_output(header: Iterable[str]) -> bool:
    return {"text", "skipped", *PROBABILITIES} <= set(header)


def _with_typed_probabilities(posts: pl.DataFrame) -> pl.DataFrame:
    """Read back the probabilities that CSV and Excel hold as text."""
    if not is_own_output(posts.columns):
        return posts
    written = [posts[name] for name in (*PROBABILITIES, "p_opinion") if name in posts.columns]
    typed = [
        values.texts(c).cast(LABEL_COLUMNS[c.name], strict=False)
        for c in written
        if c.dtype != pl.Float32
    ]
    return posts.with_columns(c for c in typed if c.null_count() == posts[c.name].null_count())
