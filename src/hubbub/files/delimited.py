"""CSV and its relatives, and plain text with a post a line.

CSV libraries either stop at a bad row or let a stray quote swallow the rows after it. So each run
of well-formed rows is measured off for Polars to parse, and the rows between the runs are mended or
counted as broken, one at a time.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, islice
from statistics import mode

import polars as pl

from hubbub.files import headers, limits, names
from hubbub.files.account import FileAccount
from hubbub.files.runs import Runs

SEPARATORS = {b",": "CSV", b"\t": "TSV", b";": "CSV with semicolons", b"|": "CSV with bars"}
_BYTES_A_PARSE = 2 << 20  # With fewer, Polars spends as long setting up as parsing.
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_LOOSELY_QUOTED = rb'"(?:\\.|[^"\\\n]|"[^"\n]*+"){0,9999}?"'
_STILL_QUOTED = re.compile(rb' *+"[^"]*+(?:""[^"]*+)*+\Z')


@dataclass(frozen=True)
class _Row:
    cells: list[bytes]
    end: int
    has_open_quote: bool = False
    may_continue: bool = False  # In the next block, since a quote is open at the end of this one.

    @property
    def texts(self) -> list[str]:
        return [cell.decode(errors="replace") for cell in self.cells]

    @property
    def is_blank(self) -> bool:
        return len(self.cells) == 1 and not self.cells[0].strip()


@dataclass(frozen=True)
class Dialect:
    separator: bytes
    header: list[str]  # Of empty names, if the file has none.
    start: int  # Where the first row of data is.
    title_rows: int

    @cached_property
    def essential_cells(self) -> int:
        """A row may stop short, as typed rows do, once it has given its text, time and id."""
        vital = names.NAMES["id"] + names.NAMES["created_at"]
        ranks = [names.text_rank(name) for name in self.header]
        if all(rank is None for rank in ranks):
            return len(self.header)
        return max(
            number
            for number, (name, rank) in enumerate(zip(self.header, ranks, strict=True), 1)
            if rank is not None or names.plain(name) in vital
        )


def sniff(head: bytes, *, is_named_table: bool, text: str | None) -> Dialect | None:
    """The dialect that makes most sense of a file's start, or None if that is plain text."""
    readings = (_try(separator, head, is_named_table, text) for separator in SEPARATORS)
    best = max(filter(None, readings), key=lambda reading: reading[0], default=None)
    return best[1] if best else None


def _try(
    separator: bytes, head: bytes, is_named_table: bool, text: str | None
) -> tuple[tuple[float, ...], Dialect] | None:
    """How well a separator makes a table of the first rows, if it does at all, and that table."""
    rows = list(islice(_rows(head, separator), headers.ROWS_SEARCHED))
    texts = [row.texts for row in rows]
    is_filled = [any(map(str.strip, row)) for row in texts]
    if not any(is_filled):
        return None
    at, has_header = headers.locate(texts, named=text)
    title_rows = sum(is_filled[:at])
    body = list(compress(texts[at:], is_filled[at:]))
    width = len(body[0]) if has_header else mode(map(len, body))
    full = [row for row in body if len(row) == width]
    regularity = len(full) / len(body)
    known = has_header * (headers.known_names(body[0]) + (text in body[0]))
    if width == 1:
        is_table = is_named_table or (known and not title_rows)
    else:
        columns = zip(*full[has_header:], strict=True)
        has_values = any(all(map(headers.is_value, column)) for column in columns)
        is_prose = not has_values and 2 * sum(row[1].startswith(" ") for row in full) > len(full)
        is_evident = known or has_values or is_named_table or separator == b"\t"
        is_regular = regularity >= (0.6 if is_named_table else 0.8) and len(body) > title_rows
        is_table = known + is_named_table > 1 or (is_regular and is_evident and not is_prose)
    start = [0, *(row.end for row in rows)][at + has_header]
    dialect = Dialect(separator, body[0] if has_header else [""] * width, start, title_rows)
    return ((known, width > 1, regularity, width), dialect) if is_table else None


def tables(
    blocks: Iterable[tuple[int, bytes]], dialect: Dialect, account: FileAccount
) -> Iterator[pl.DataFrame]:
    """The rows of a delimited file, with every cell as the text that was typed."""
    schema = dict.fromkeys(headers.column_names(dialect.header), pl.String)
    is_spaced = len(schema) > 1 and all(name.startswith(" ") for name in dialect.header[1:])
    account.pass_over("title rows", dialect.title_rows)
    for rows in _mended(blocks, dialect, account):
        table = pl.read_csv(
            b"-\n" + rows,  # Polars would strip a mark or unzip, going by the first row's bytes.
            skip_lines=1,
            has_header=False,
            separator=dialect.separator.decode(),
            schema=schema,
        )
        if is_spaced:
            table = table.with_columns(pl.all().str.strip_prefix(" "))
        yield table


def lines(blocks: Iterable[tuple[int, bytes]], account: FileAccount) -> Iterator[pl.DataFrame]:
    """Plain text: each line that is not blank is a post."""
    for _, block in blocks:
        text = pl.Series("text", block.decode().removesuffix("\n").split("\n"))
        posts = text.str.strip_suffix("\r").filter(text.str.strip_chars() != "")
        account.pass_over("empty rows", len(text) - len(posts))
        yield posts.to_frame()


def _mended(
    blocks: Iterable[tuple[int, bytes]], dialect: Dialect, account: FileAccount
) -> Iterator[bytes]:
    """Runs of well-formed rows."""
    data, line, at = b"", 1, dialect.start
    kept: list[bytes] = []
    for _, block in chain(blocks, [(0, b"")]):
        data += block
        runs, counted = Runs(data, dialect.separator, width=len(dialect.header)), 0
        while at < len(data):
            kept.append(data[at : (at := runs.end(at))])
            if at == len(data):
                break
            row = _split(data, at, dialect.separator)
            if row.may_continue and block and len(data) - at <= limits.RECORD_BYTES:
                break
            line, counted = line + data.count(b"\n", counted, at), at
            if row.is_blank:
                account.pass_over("empty rows")
            elif mended := _mend(row, data, at, dialect):
                row = mended
                kept.append(_joined(row.cells, dialect.separator))
            else:
                account.broken.add(f"line {line:,}")
            at = row.end
        line += data.count(b"\n", counted, at)
        data, at = data[at:], max(at - len(data), 0)
        if any(kept) and (not block or sum(map(len, kept)) >= _BYTES_A_PARSE):
            yield b"".join(kept)
            kept.clear()


def _mend(row: _Row, data: bytes, at: int, dialect: Dialect) -> _Row | None:
    """The row with as many cells as the header, if there is only one way to read it so."""
    width = len(dialect.header)
    is_last = not data.endswith(b"\n", at, row.end)
    if len(row.cells) != width or row.has_open_quote:
        loose = _split(data, at, dialect.separator, loosely=True)
        if len(loose.cells) == width and not loose.has_open_quote:
            return loose
    # Programs that write tabs often quote nothing, so there a lone quote is just a character.
    if row.has_open_quote and (is_last or dialect.separator != b"\t"):
        return None
    cells, surplus = row.cells[:width], row.cells[width:]
    if any(surplus):
        if width > 1 and names.text_rank(dialect.header[-1]) is None:
            return None
        cells[-1] = dialect.separator.join([cells[-1], *surplus])
    if len(cells) < width and (is_last or len(cells) < max(dialect.essential_cells, 2)):
        return None
    return _Row(cells + [b""] * (width - len(cells)), row.end)


def _rows(data: bytes, separator: bytes) -> Iterator[_Row]:
    at = 0
    while at < len(data):
        row = _split(data, at, separator)
        yield row
        at = row.end


def _split(data: bytes, at: int, separator: bytes, *, loosely: bool = False) -> _Row:
    """One row's cells. `loosely` allows a quoted cell's own quotes to be bare or backslashed."""
    ending = rb"(%s|\r?\n|\Z)" % re.escape(separator)
    quoted = _LOOSELY_QUOTED if loosely else _QUOTED
    pattern = re.compile(rb"(?: *+(%s) *+|([^\n]*?))%s" % (quoted, ending))
    cells, has_open_quote, may_continue = [], False, False
    for cell in pattern.finditer(data, at):
        if cell[1]:
            cells.append(cell[1][1:-1].replace(b'\\"' if loosely else b'""', b'"'))
        else:
            cells.append(cell[2])
            has_open_quote |= cell[2].startswith(b'"') and cell[2].count(b'"') % 2 == 1
            may_continue |= _STILL_QUOTED.match(data, cell.start()) is not None
        if cell[3] != separator or len(cells) > limits.COLUMNS:
            break
    end = cell.end() if cell[3] != separator else data.find(b"\n", cell.end()) + 1 or len(data)
    if cell[3] == separator:
        cells[-1] = data[cell.start() : end].rstrip(b"\r\n")
    return _Row(cells, end, has_open_quote, may_continue)


def _joined(cells: list[bytes], separator: bytes) -> bytes:
    return separator.join(cell and b'"%s"' % cell.replace(b'"', b'""') for cell in cells) + b"\n"
