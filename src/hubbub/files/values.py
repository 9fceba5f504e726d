"""Cells as people and tools write them, to the types of the post table."""

import polars as pl

_NOTHING = ("", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null")
_YES, _NO = ("true", "t", "yes", "y", "1", "1.0"), ("false", "f", "no", "n", "0", "0.0")


def texts(values: pl.Series) -> pl.Series:
    """Any column as text, with lists and structs as JSON."""
    if isinstance(values.dtype, pl.BaseExtension):  # Such as pandas' periods, in Parquet.
        values = values.ext.storage()
    if values.dtype.is_nested():
        wrapped = values.to_frame("v").select(pl.struct("v").struct.json_encode()).to_series()
        return wrapped.str.slice(5).str.head(-1).replace("null", None).alias(values.name)
    if values.dtype == pl.Binary:
        return values.bin.encode("hex")
    if values.dtype == pl.Duration:
        return values.dt.to_string("iso")
    if values.dtype == pl.Object:
        return pl.Series(values.name, [None if v is None else str(v) for v in values], pl.String)
    return values.cast(pl.String, strict=False)


def ids(values: pl.Series) -> pl.Series:
    """Ids digit for digit, without the quotes and the ".0" that tools put around them."""
    if values.dtype.is_float():
        values = values.fill_nan(None)
        is_exact = (values.abs() < 2**53) & (values == values.round())
        whole = values.cast(pl.Int64, strict=False).cast(pl.String)
        rounded = values.map_elements("{:.16E}".format, pl.String) if not is_exact.all() else whole
        return whole.zip_with(is_exact.fill_null(True), rounded)
    if values.dtype.is_integer():
        return values.cast(pl.String)
    cleaned = texts(values).str.strip_chars(" \t\"'=")
    if cleaned.str.ends_with(".0").any():
        cleaned = cleaned.str.replace(r"^([0-9]+)\.0$", "${1}")
    return cleaned.replace(["", "NA", "NaN", "nan", "None", "null", "NULL", "N/A"], None)


def rounded(ids: pl.Series) -> pl.Series:
    """Which ids have lost their last digits to a spreadsheet or to floating point."""
    in_exponent_form = ids.str.contains(r"^[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+$")
    # A spreadsheet keeps 15 digits and a float 17. True ids end in zeros only now and then.
    for some in (ids.head(100), ids):  # The first few nearly always settle it.
        long = some.filter(is_long := some.str.contains(r"^[0-9]{17,}$"))
        if not long.str.contains(r"^[0-9]{15,17}00+$").all():
            return in_exponent_form.fill_null(False)
    all_padded = long.n_unique() > 2 or long.str.contains(r"^[0-9]{15}0{4,}$").all()
    return (in_exponent_form | (is_long & all_padded)).fill_null(False)


def counts(values: pl.Series) -> pl.Series:
    """Whole numbers, also as 1,234 or 1.234 or 1 234, 12.0 and 1.2K."""
    if values.dtype.is_numeric():
        return values.cast(pl.Int64, strict=False)
    cells = texts(values)
    result = cells.cast(pl.Int64, strict=False)
    if result.null_count() == cells.null_count():
        return result
    cell = pl.first().str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    is_grouped = cell.str.contains(r"^-?[0-9]{1,3}([,. '’][0-9]{3})+$")
    digits = pl.when(is_grouped).then(cell.str.replace_all(r"[^-0-9]", "")).otherwise(cell)
    number = digits.str.strip_chars_end("km ").str.replace(",", ".").cast(pl.Float64, strict=False)
    scale = cell.str.tail(1).replace_strict({"k": 1e3, "m": 1e6}, default=1.0)
    return (
        cells.to_frame().select((number * scale).round().cast(pl.Int64, strict=False)).to_series()
    )


def flags(values: pl.Series) -> pl.Series:
    if values.dtype == pl.Boolean:
        return values
    meanings = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
    words = texts(values).str.strip_chars().str.to_lowercase()
    return words.replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def says_something(values: pl.Series) -> pl.Series:
    """Which cells are neither empty nor a way of writing that there is no value."""
    return (~texts(values).str.strip_chars().str.to_lowercase().is_in(_NOTHING)).fill_null(False)
