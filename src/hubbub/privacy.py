"""Keep personal details out of what gets passed around."""

import polars as pl


def mask(text: pl.Expr) -> pl.Expr:
    """Hide e-mail addresses and card, account and phone numbers."""
    return text.str.replace_all(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", "[email]").str.replace_all(
        r"\+?\d(?:[ ().-]{0,2}\d){8,}", "[number]"
    )


def pseudonymise(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(mask(pl.col("text")))
