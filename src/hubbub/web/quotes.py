"""Posts as a page quotes them: typical, masked, short, and with the telling words marked."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from markupsafe import Markup, escape

from hubbub import privacy
from hubbub.models import Labeller, explain
from hubbub.phrases import shorten
from hubbub.posts import PROBABILITIES

LONGEST_QUOTE = 400
_POOL = 50_000
_READABLE = (40, 280)


class Quoter:
    """Quotes from `posts`. The `model` marks words, but only where it agrees with the label."""

    def __init__(self, posts: pl.DataFrame, *, model: str | Path | None = None) -> None:
        self._labeller = Labeller(model)
        sure = pl.max_horizontal(PROBABILITIES)
        # Drawn at random from the surer half: the very surest are the shrillest, not the typical.
        self._pool = posts.sample(min(len(posts), _POOL), shuffle=True, seed=0).sort(
            pl.col("text").str.len_chars().is_between(*_READABLE),
            sure >= sure.median().over("sentiment"),
            descending=True,
            maintain_order=True,
        )

    def typical(self, *wanted: pl.Expr, count: int = 3, **labels: str) -> list[Markup]:
        """Quotes of posts that pass these filters."""
        found = self._pool.filter(*wanted, **labels).unique(
            "text", keep="first", maintain_order=True
        )
        return [self._quote(*row) for row in found.select("text", "sentiment").head(count).rows()]

    def quote(self, texts: Sequence[str], sentiment: str) -> list[Markup]:
        return [self._quote(text, sentiment) for text in texts]

    def _quote(self, text: str, sentiment: str) -> Markup:
        shown = excerpt(text)
        if self._labeller(pl.DataFrame({"text": [shown]}))["sentiment"].item() != sentiment:
            return escape(shown)
        driving = explain(shown, model=self._labeller).filter("driving")
        return highlight(shown, driving.select("start", "end").rows())


def excerpt(text: str) -> str:
    # Masked before it is cut, since half a number no longer looks like one.
    return shorten(privacy.mask_text(text), LONGEST_QUOTE)


def highlight(text: str, spans: Sequence[tuple[int, int]]) -> Markup:
    html, done = Markup(), 0
    for start, end in sorted(spans):
        html += Markup("{}<mark>{}</mark>").format(text[done:start], text[start:end])
        done = end
    return html + text[done:]
