"""Choose which of a table's columns fill the post table's, by name and by content."""

import re
from collections.abc import Collection

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import headers, names, times, values
from hubbub.files.limits import NoPostsError
from hubbub.files.options import ReadOptions
from hubbub.posts import LABEL_COLUMNS

_ROWS_SAMPLED = 200
_TIME_OF_ANOTHER_THING = re.compile("user|author|account|join|birth|dob|updat|edit|modif|thread")
_NOT_THE_POST = re.compile("bio$|(user|author|page)description|location|address|name$|useragent")


def choose(table: pl.DataFrame, options: ReadOptions, *, filled: Collection[str]) -> dict[str, str]:
    """For each column of the post table that can be filled, and is not yet, the table's own."""
    chosen = {
        role: _named(name, table, option)
        for role, option, name in (
            ("text", "--text", options.text),
            ("created_at", "--time", options.time),
            ("id", "--id", options.id),
            ("author", "--author", options.author),
        )
        if name is not None
    }
    if "text" not in chosen and "text" not in filled:
        chosen["text"] = _text_column(table)
    by_plain_name = {names.plain(name): name for name in reversed(table.columns)}
    for role, known in names.NAMES.items():
        if role in chosen or role in filled:
            continue
        likely = (by_plain_name[name] for name in known if name in by_plain_name)
        for name in [role] if role in table.columns else likely:
            if name not in chosen.values() and (name == role or _fits(role, table, name, chosen)):
                chosen[role] = name
                break
    if "created_at" not in chosen and "created_at" not in filled:
        chosen |= _by_content("created_at", table, chosen)
    if "id" not in chosen and "id" not in filled:
        chosen |= _by_content("id", table, chosen)
    return chosen


def clock_column(table: pl.DataFrame, dates: str) -> str | None:
    """The column with the times of day, where they are kept apart from the dates."""
    if any(":" in cell for cell in _sample(table[dates])):
        return None
    for name in table.columns:
        cells = _sample(table[name]) if names.plain(name).endswith(("time", "zeit", "hora")) else []
        if cells and all(re.match(r"(1899-12-3\d )?\d\d?:\d\d", cell) for cell in cells):
            return name
    return None


def _named(name: str, table: pl.DataFrame, option: str) -> str:
    alike = (column for column in table.columns if names.plain(column) == names.plain(name))
    if found := name if name in table.columns else next(alike, None):
        return found
    raise NoPostsError(
        f"It has no column {name!r}. Give {option} one of: {_listed(table.columns)}."
    )


def _text_column(table: pl.DataFrame) -> str:
    if "text" in table.columns and not table["text"].dtype.is_nested():
        return "text"
    if table.width == 1 and not table.dtypes[0].is_nested():
        return table.columns[0]
    words = {
        column.name: _words_per_cell(column)
        for column in table
        if column.dtype in (pl.String, pl.Categorical) and column.name not in LABEL_COLUMNS
    }
    ranks = {
        name: rank
        for name, count in words.items()
        if count and (rank := names.text_rank(name.rpartition(".")[2])) is not None
    }
    prose = [
        name
        for name, count in words.items()
        if count >= 2.5 and not _NOT_THE_POST.search(names.plain(name))
    ]
    # A name such as "status" or "response" can also head a column of single words.
    ranks = {
        name: rank for name, rank in ranks.items() if words[name] >= 1.5 or not prose or rank < 2
    }
    likely = [name for name in ranks if ranks[name] == min(ranks.values())] or prose
    if not likely:
        raise NoPostsError(
            f"None of its columns looks like posts. Give --text one of: {_listed(table.columns)}."
        )
    best, *others = sorted(likely, key=lambda name: -words[name])
    if rivals := [name for name in others if 3 * words[name] > words[best]]:
        raise HubbubError(
            f"The posts could be in {' or '.join(map(repr, [best, *rivals[:4]]))}. "
            "Say which with --text."
        )
    return best


def _words_per_cell(column: pl.Series) -> float:
    """Numbers, dates, links, JSON and a few categories over and over count for little."""
    cells = _sample(column)
    words = sum(
        max(len(cell.split()), len(re.findall("[\u0e00-\u0e7f\u3040-\ud7af]", cell)) / 2)
        for cell in set(cells)
        if not (re.fullmatch(r"[\d\W]*\d\W*|https?://\S+|[\[{].*[\]}]", cell) or _is_time(cell))
    )
    return words / (len(cells) or 1)


def _fits(role: str, table: pl.DataFrame, name: str, chosen: dict[str, str]) -> bool:
    """Whether a column that is named like `role` also holds such values."""
    column = table[name]
    if column.dtype.is_nested():
        return False
    cells = _sample(column)
    match role:
        case "id" if "text" in chosen:
            # Not the id of something that many posts share, such as the post that they answer.
            pairs = table.select(name, chosen["text"]).head(5000).unique().drop_nulls(name)
            found = values.ids(pairs[name])
            return found.filter(~values.rounded(found)).is_duplicated().sum() <= 0.2 * len(pairs)
        case "thread_id" if "id" in chosen and names.plain(name) == "postid":
            return cells != _sample(table[chosen["id"]])
        case "created_at":
            is_surely_a_time = names.plain(name) not in (
                "time",
                "at",
                "when",
                "day",
                "published",
                "posted",
            )
            return bool(cells) and (is_surely_a_time or _mostly(list(map(_is_any_time, cells))))
        case "author_followers" | "likes" | "reposts":
            return not cells or _mostly([re.search(r"\d", cell) is not None for cell in cells])
    return True


def _by_content(role: str, table: pl.DataFrame, chosen: dict[str, str]) -> dict[str, str]:
    for column in table:
        name = names.plain(column.name)
        if column.name in chosen.values() or _TIME_OF_ANOTHER_THING.search(name):
            continue
        cells = _sample(column, 20)
        if role == "created_at":
            is_hinted = re.search("date|time|created", name) is not None
            fits = _mostly(list(map(_is_any_time if is_hinted else _is_time, cells)))
        else:
            is_unnamed = re.fullmatch(r"column\d+", name) is not None
            is_long = [re.fullmatch(r"\d{9,}", cell) is not None for cell in set(cells)]
            fits = is_unnamed and _mostly(is_long) and len(is_long) == len(cells)
        if fits:
            return {role: column.name}
    return {}


def _is_time(cell: str) -> bool:
    return re.search(r"\d\D+\d", cell[:40]) is not None and times.is_written_date(cell)


def _is_any_time(cell: str) -> bool:
    return _is_time(cell) or (
        headers.is_value(cell) and bool(re.match(r"1\d{9}|[34]\d{4}\b", cell))
    )


def _mostly(findings: list[bool]) -> bool:
    return 2 * sum(findings) > len(findings)


def _sample(column: pl.Series, size: int = _ROWS_SAMPLED) -> list[str]:
    cells = values.texts(column.drop_nulls().head(size)).str.head(2000).str.strip_chars()
    return [cell for cell in cells.to_list() if cell]


def _listed(columns: list[str]) -> str:
    return ", ".join(name[:40] for name in columns[:30]) + (", …" if len(columns) > 30 else "")
