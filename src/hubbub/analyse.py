"""The analyses, for Python programs. Each takes what `label` takes, labelled already or not."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import files, frames, privacy
from hubbub.analyses import checking, two_models
from hubbub.analyses import shares as sharing

Name = str | Path | None


def shares(
    x: Any,
    *,
    by: str | Sequence[str] = (),
    every: str | None = None,
    checked: Any = None,
    method: str | None = None,
    model: Name = None,
    timezone: str = "UTC",
    **read_options: Any,
) -> Any:
    """Estimate each sentiment's true share, with a 95% interval, by any columns and by period.

    `checked` is a column of true labels for a random sample, or a filled sheet from `sample`, as
    a path or a frame.
    """
    posts, column = with_checked(_labelled(x, model, timezone, read_options), checked)
    table = sharing.shares(
        posts, by=_names(by), every=every, timezone=timezone, checked=column, method=method
    )
    return frames.like(table, x)


def sample(x: Any, *, n: int = 300, seed: int = 0, **read_options: Any) -> Any:
    """Draw posts to check. Fill in `checked`, and give the result to `shares` as `checked`."""
    posts = two_models.complete(frames.to_posts(x, **read_options), rough=True)
    return frames.like(checking.sample(posts, n=n, seed=seed), x)


def themes(
    x: Any,
    *,
    sentiment: str = "negative",
    every: str | None = None,
    model: Name = None,
    timezone: str = "UTC",
    **read_options: Any,
) -> Any:
    """Find what the opinions of one sentiment are about: names, sizes, growth and examples."""
    from hubbub.analyses import themes as theming

    posts = _labelled(x, model, timezone, read_options)
    return frames.like(masked(theming.themes(posts, sentiment=sentiment, every=every)), x)


def spikes(
    x: Any,
    *,
    every: str | None = None,
    model: Name = None,
    timezone: str = "UTC",
    **read_options: Any,
) -> Any:
    """Find when negative posts jumped beyond noise, and the themes and posts behind each jump."""
    from hubbub.analyses import changes

    posts = _labelled(x, model, timezone, read_options)
    return frames.like(masked(changes.spikes(posts, every=every, timezone=timezone)), x)


def report(
    x: Any,
    output: str | Path = "report.html",
    *,
    by: str | Sequence[str] = (),
    every: str | None = None,
    checked: Any = None,
    reasons: Name = None,
    model: Name = None,
    title: str | None = None,
    pseudonymise: bool = False,
    timezone: str = "UTC",
    **read_options: Any,
) -> Path:
    """Write the report, one self-contained page, and return its path."""
    from hubbub.web.report import write_report
    from hubbub.web.study import Study

    files.check_destination(Path(output))
    posts, column = with_checked(_labelled(x, model, timezone, read_options, reasons), checked)
    posts = privacy.pseudonymise(posts) if pseudonymise else posts
    study = Study(posts, by=_names(by), every=every, timezone=timezone, checked=column)
    write_report(study, Path(output), title=title, model=model)
    return Path(output)


def with_checked(posts: pl.DataFrame, checked: Any) -> tuple[pl.DataFrame, str | None]:
    """The posts and their column of checked labels, given a column's name or a filled sheet."""
    if checked is None:
        return posts, None
    if not isinstance(checked, str | Path):
        return checking.attach(posts, frames.to_posts(checked, text="text")), checking.CHECKED
    if checked not in posts.columns and Path(checked).suffix:
        return checking.attach(posts, files.read(checked, text="text")), checking.CHECKED
    is_sheet = posts.get_column(checking.KEY, default=pl.Series()).is_not_null()
    if is_sheet.any() and not is_sheet.all():  # The sheet was read as one of the inputs.
        sheet, posts = posts.filter(is_sheet), posts.filter(~is_sheet)
        posts = checking.attach(posts, sheet, column=str(checked))
    return posts, str(checked)


def masked(table: pl.DataFrame) -> pl.DataFrame:
    """Tables that quote posts get passed around, as reports do."""
    return table.with_columns(pl.col("examples").list.eval(privacy.mask(pl.element())))


def _labelled(
    x: Any, model: Name, timezone: str, read_options: dict[str, Any], reasons: Name = None
) -> pl.DataFrame:
    posts = frames.to_posts(x, timezone=timezone, **read_options)
    return two_models.complete(posts, model=model, reasons=reasons)


def _names(by: str | Sequence[str]) -> list[str]:
    return [by] if isinstance(by, str) else list(by)
