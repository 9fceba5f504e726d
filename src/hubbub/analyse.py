"""The analyses, for Python programs. Each takes posts or a file's path, labelled or not."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import files, frames, lists, privacy
from hubbub.analyses import checking, two_models
from hubbub.analyses import compare as comparing
from hubbub.analyses import shares as sharing
from hubbub.analyses.compare.topics import Topics
from hubbub.analyses.quantifiers import method_for
from hubbub.errors import HubbubError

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
        posts,
        by=_names(by),
        every=every,
        timezone=timezone,
        checked=column,
        method=method or method_for(model),
    )
    return frames.like(table, x)


def sample(x: Any, *, n: int = 300, seed: int = 0, **read_options: Any) -> Any:
    """Draw posts to check. Fill in `checked`, and give the result to `shares` as `checked`."""
    posts = two_models.complete(frames.to_many_posts(x, **read_options), rough=True)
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


def compare(
    x: Any,
    topics: Topics = (),
    *,
    pair_columns: Sequence[str] | None = None,
    table: str = "posts",
    every: str | None = None,
    method: str = "model",
    lexicon: Name | Mapping[str, Any] = None,
    crowd_weight: float | None = None,
    timezone: str = "UTC",
    **read_options: Any,
) -> Any:
    """Compare rivals, such as `["iPhone,iOS", "Android"]`, or each row's two `pair_columns`.

    `table` is "posts" (each with `prefers`), "totals" (overall, or by `every`) or "aspects".
    """
    if table not in ("posts", "totals", "aspects") or (every and table != "totals"):
        raise HubbubError('Give table="posts", "totals" or "aspects", and `every` only for totals.')
    chosen = judge(method, lexicon, crowd_weight)

    def compared(posts: pl.DataFrame) -> comparing.Comparison:
        return comparing.compare(posts, topics=topics, pair_columns=pair_columns, judge=chosen)

    read_options["timezone"] = timezone
    if table == "posts":
        return frames.extend(x, lambda posts: compared(posts).per_post(), **read_options)
    found = compared(frames.to_posts(x, **read_options))
    if table == "totals":
        return frames.like(found.totals(every=every, timezone=timezone), x)
    return frames.like(masked(found.aspects()), x)


def report(
    x: Any,
    output: str | Path = "report.html",
    *,
    by: str | Sequence[str] = (),
    every: str | None = None,
    checked: Any = None,
    reasons: Name = None,
    model: Name = None,
    topics: Topics = (),
    outcome: Any = None,
    company: str | Sequence[str] = (),
    product: str | Sequence[str] = (),
    title: str | None = None,
    pseudonymise: bool = False,
    timezone: str = "UTC",
    **read_options: Any,
) -> Path:
    """Write the report, one self-contained page, and return its path."""
    from hubbub.files.outcomes import OutcomeOptions
    from hubbub.look_ahead import outcome_from
    from hubbub.web.report import check_name, write_report

    check_name(path := Path(output))
    files.check_destination(path, inputs=filter(frames.is_path, [x, outcome]))
    if outcome is not None:
        options = OutcomeOptions(company, product)
        outcome = outcome_from(outcome, options, timezone=timezone, **read_options)
    posts, column = with_checked(_labelled(x, model, timezone, read_options, reasons), checked)
    write_report(
        posts,
        path,
        by=_names(by),
        every=every,
        timezone=timezone,
        checked=column,
        model=model,
        topics=topics,
        outcome=outcome,
        title=title,
        pseudonymise=pseudonymise,
    )
    return path


def judge(
    method: str, lexicon: Name | Mapping[str, Any], crowd_weight: float | None
) -> comparing.Judge:
    """How to compare. `lexicon` is a file of `word` and `polarity`, or a mapping of them."""
    words = None if lexicon is None else lists.lexicon(lexicon)
    return comparing.Judge(method=method, lexicon=words, crowd_weight=crowd_weight)


def with_checked(posts: pl.DataFrame, checked: Any) -> tuple[pl.DataFrame, str | None]:
    """The posts and their column of checked labels, given a column's name or a filled sheet."""
    if checked is None:
        return posts, None
    if not frames.is_path(checked):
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
    return table.with_columns(
        pl.col("^(examples|praise|complaints)$").list.eval(privacy.mask(pl.element()))
    )


def _labelled(
    x: Any, model: Name, timezone: str, read_options: dict[str, Any], reasons: Name = None
) -> pl.DataFrame:
    posts = frames.to_many_posts(x, timezone=timezone, **read_options)
    return two_models.complete(posts, model=model, reasons=reasons)


def _names(by: str | Sequence[str]) -> list[str]:
    return [by] if isinstance(by, str) else list(by)
