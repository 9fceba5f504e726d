"""The pieces that the mappings of platforms and exports are made of."""

import html

import polars as pl

from hubbub.posts import ENTITIES

_BLOCK = r"(?:p|blockquote|pre|ul|ol|h\d)"


def first(*paths: str) -> pl.Expr:
    """The first of these fields that a record has, as text."""
    return pl.coalesce(pl.col(path).cast(pl.String) for path in paths)


def unescaped(text: pl.Expr) -> pl.Expr:
    """Undo the escaping that X and Reddit apply to plain text."""
    return text.str.replace_many(ENTITIES)


def from_html(markup: pl.Expr) -> pl.Expr:
    """Tags go without a trace, since links and hashtags are split over several."""
    text = (
        markup.str.replace_all(r"(?i)<br\s*/?>|</li>\s*<li[^>]*>", "\n")
        .str.replace_all(rf"(?i)</{_BLOCK}>\s*<{_BLOCK}\b", "\n\n<p")
        .str.replace_all(r"<[^>]*>", "")
    )
    return text.map_elements(html.unescape, pl.String)


def paragraphs(*texts: pl.Expr) -> pl.Expr:
    """Those of the texts that are there, with a blank line between them."""
    joined = pl.concat_str(
        (t.replace("", None) for t in texts), separator="\n\n", ignore_nulls=True
    )
    return pl.when(pl.any_horizontal(text.is_not_null() for text in texts)).then(joined)
