"""What people complain about, or praise, when nobody has listed the reasons."""

import numpy as np
import polars as pl

from hubbub.analyses.clustering import cluster
from hubbub.analyses.naming import name_groups
from hubbub.analyses.periods import Windows, windows_of
from hubbub.analyses.ranking import rank, reach
from hubbub.errors import HubbubError
from hubbub.models import embed
from hubbub.models.cleaning import LINK
from hubbub.posts import SENTIMENTS

OTHER = "Other"
FEWEST_POSTS = 10
MOST_POSTS = 10_000
_EXAMPLES, _CANDIDATES = 3, 300
_LEAST_FIT = 0.1
_LEAST_SHARE = 0.005
# Who is addressed must not decide the theme, and no address or masked detail may name one.
_NOT_GIST = rf"{LINK}|[\w.+-]*@[\w.@-]+|\[[a-z ]+\]|^RT\b|&\w+;"


def themes(
    posts: pl.DataFrame, *, sentiment: str = "negative", every: str | None = None
) -> pl.DataFrame:
    """`theme`, its size, growth and reach, and `examples`, for the opinions of one sentiment."""
    themed = assign(posts, sentiment=sentiment)
    if themed.is_empty():
        raise HubbubError(
            f"Themes need at least {FEWEST_POSTS} different {sentiment} opinions, and there are "
            "fewer. Give more posts, or read them with `hubbub label`."
        )
    return summarise(themed, windows_of(posts, every))


def assign(
    posts: pl.DataFrame, *, sentiment: str = "negative", most: int = MOST_POSTS
) -> pl.DataFrame:
    """The opinions of that sentiment, most typical first, with `theme` and `weight`.

    Of more than `most` a sample is returned, each row standing for `weight` posts. With too
    few to group, no row is.
    """
    if sentiment not in SENTIMENTS:
        raise HubbubError(f"{sentiment!r} is no sentiment. Choose from {', '.join(SENTIMENTS)}.")
    opinions = posts.filter(pl.col("sentiment") == sentiment, pl.col("kind").ne_missing("fact"))
    chosen = _sample(opinions, most).with_columns(
        _gist=pl.col("text").str.replace_all(_NOT_GIST, " ").str.strip_chars(" :\n")
    )
    # Sorted and distinct, so that neither the file's order nor a much reposted text sways it.
    found = _themes_of(chosen["_gist"].unique().sort())
    themed = chosen.drop("theme", "fit", strict=False).join(found, on="_gist")
    return themed.sort("fit", "text", descending=True).drop("_gist", "fit")


def summarise(themed: pl.DataFrame, windows: Windows | None) -> pl.DataFrame:
    table = rank(themed, "theme", windows, weight="weight")
    examples = [varied(themed.filter(theme=theme)["text"]) for theme in table["theme"]]
    table = table.with_columns(examples=pl.Series(examples, dtype=pl.List(pl.String)))
    return table.sort(pl.col("theme") == OTHER, maintain_order=True)


def varied(texts: pl.Series) -> list[str]:
    """The first few texts that do not share most of their words with an earlier one."""
    chosen: dict[str, set[str]] = {}
    for text in texts.head(_CANDIDATES):
        words = set(text.lower().split())
        if all(2 * len(words & other) <= min(len(words), len(other)) for other in chosen.values()):
            chosen[text] = words
    return list(chosen)[:_EXAMPLES]


def _sample(posts: pl.DataFrame, most: int) -> pl.DataFrame:
    if len(posts) <= most:
        return posts.with_columns(weight=1.0)
    # A few posts have most of the reach, so those are never left to chance.
    reaches = posts.with_columns(reach(posts))["reach"].fill_null(0).to_numpy()
    top = np.argsort(-reaches, kind="stable")[: most // 30]
    top = top[reaches[top] > 0]
    rest = np.delete(np.arange(len(posts)), top)
    drawn = np.random.default_rng(0).choice(rest, most - len(top), replace=False)
    weights = np.repeat([1.0, len(rest) / len(drawn)], [len(top), len(drawn)])
    return posts[np.append(top, drawn)].with_columns(weight=weights)


def _themes_of(gists: pl.Series) -> pl.DataFrame:
    if len(gists) < FEWEST_POSTS:
        return gists.clear().to_frame().with_columns(fit=0.0, theme=pl.lit(OTHER))
    clusters, fit = cluster(embed(gists))
    found = gists.to_frame().with_columns(cluster=clusters, fit=fit)
    belongs = (pl.col("fit") >= _LEAST_FIT) & (
        pl.len().over("cluster") >= max(3, _LEAST_SHARE * len(found))
    )
    found = found.with_columns(pl.when(belongs).then("cluster"))
    members = found.drop_nulls("cluster").group_by("cluster").agg("_gist").sort("cluster")
    names = dict(zip(members["cluster"], name_groups(members["_gist"].to_list()), strict=True))
    theme = pl.col("cluster").replace_strict(names, default=OTHER, return_dtype=pl.String)
    return found.select("_gist", "fit", theme=theme)
