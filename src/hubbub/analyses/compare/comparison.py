"""A comparison of rivals, and its three tables: posts, totals and aspects."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from hubbub.analyses import periods
from hubbub.analyses.columns import own_column
from hubbub.analyses.compare import languages, totals
from hubbub.analyses.compare import topics as naming
from hubbub.analyses.compare.aspects import Clause, choose, clauses_of
from hubbub.analyses.compare.methods import Judge
from hubbub.errors import HubbubError
from hubbub.models import Labeller
from hubbub.models.columns import attach
from hubbub.models.language import ENGLISH, UNDETERMINED
from hubbub.models.mentions import Mentions, Topic

Found = Mapping[int, Mentions]  # By row.

_VERDICT = pl.Schema(
    {
        "row": pl.UInt32,
        "side": pl.UInt32,
        "topic": pl.String,
        "sentiment": pl.String,
        "preferred": pl.Boolean,
    }
)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Build it with `compare`. `posts` may then be swapped for a pseudonymised copy."""

    posts: pl.DataFrame
    topics: Sequence[Topic]  # Empty if each row gives its own pair.
    sides: Sequence[str]  # The topics' names, or the pair's columns.
    judge: Judge
    by_language: Mapping[str, Found]
    verdicts: pl.DataFrame  # A row for each post and each topic that it names.

    @property
    def names(self) -> pl.Series:
        """The topics as they were given; from pair columns, the most named first."""
        if self.topics:
            return pl.Series(self.sides)
        counts = self.verdicts["topic"].value_counts()
        return counts.sort("count", "topic", descending=[True, False])["topic"]

    def per_post(self) -> pl.DataFrame:
        """The posts with `prefers`, and `sentiment_NAME` where they name that side."""
        prefers = pl.repeat(naming.NEITHER, len(self.posts), eager=True).alias("prefers")
        sentiments = []
        for at, side in enumerate(self.sides):
            named = self.verdicts.filter(side=at)
            won = named.filter("preferred")
            winners = won["topic"] if self.topics else self.posts[side].cast(pl.String)[won["row"]]
            prefers = prefers.scatter(won["row"], winners)
            felt = named["sentiment"].clear(len(prefers)).scatter(named["row"], named["sentiment"])
            sentiments.append(felt.alias(f"sentiment_{side}"))
        return attach(self.posts, pl.DataFrame([prefers, *sentiments]))

    def totals(self, *, every: str | None = None, timezone: str = "UTC") -> pl.DataFrame:
        """Each topic's voice, preference and approval, overall or in each period."""
        if not every:
            return totals.tally(self.verdicts, pl.DataFrame(), self.names)
        calendar = periods.calendar(self.posts, every, timezone)
        starts = self.posts.select(periods.period(every, timezone))[self.verdicts["row"]]
        return totals.tally(self.verdicts.hstack(starts), calendar, self.names)

    def aspects(self) -> pl.DataFrame:
        """Each topic's approval on each of the most discussed aspects, with example posts."""
        clauses = [
            clause
            for code, found in self.by_language.items()
            if languages.is_readable(code)
            for clause in clauses_of(found, code)
        ]
        names = choose(clauses)
        verdicts = self._on_aspects([c for c in clauses if not c.terms.isdisjoint(names)], names)
        order = (
            verdicts.filter((pl.col("sentiment") != "neutral").any().over("aspect"))
            .group_by("aspect")
            .agg(size=pl.col("row").n_unique(), words=pl.col("word").explode().unique().sort())
            .sort("size", "aspect", descending=[True, False])
        )
        return (
            totals.tally(verdicts, order.select("aspect"), self.names)
            .drop("preferred", "passed_over", "share", "low", "high")
            .join(order.drop("size"), on="aspect", maintain_order="left")
            .join(
                totals.examples(verdicts.with_columns(self._texts(verdicts)), "aspect", "topic"),
                on=["aspect", "topic"],
                how="left",
                maintain_order="left",
            )
        )

    def preferring(self, name: str) -> pl.Series:
        """The texts of the posts that prefer this topic."""
        return self._texts(self.verdicts.filter("preferred", topic=name))

    def notes(self) -> Iterator[str]:
        """In sentences, what the figures rest on and what they leave out."""
        named = Counter(self.verdicts["row"])
        yield (
            f"{len(named):,} of {len(self.posts):,} posts name a topic. "
            f"{sum(count > 1 for count in named.values()):,} name more than one, and "
            f"{self.verdicts['preferred'].sum():,} of those prefer one."
        )
        unread = {c: len(f) for c, f in self.by_language.items() if not languages.is_readable(c)}
        if unread:
            yield (
                f"{sum(unread.values()):,} more name a topic in a language that was not read. "
                + " ".join(map(languages.how_to_install, unread.keys() & languages.TAGGERS))
            ).strip()

    def advice(self) -> Iterator[str]:
        return naming.overlooked(self.posts["text"], self.topics)

    def _texts(self, verdicts: pl.DataFrame) -> pl.Series:
        return self.posts["text"][verdicts["row"]]

    def _on_aspects(self, clauses: Sequence[Clause], names: Mapping[str, str]) -> pl.DataFrame:
        """A verdict for each post, aspect and topic, from the clauses that hold the aspect."""
        by_language = defaultdict[str, dict[int, Mentions]](dict)
        for at, clause in enumerate(clauses):
            by_language[clause.code][at] = clause.post
        # The crowd's view of an aspect is what this table measures, so it must not be mixed in.
        judged = _verdicts(by_language, replace(self.judge, crowd_weight=0)).rename({"row": "at"})
        terms = pl.DataFrame(
            [
                (at, c.row, t, names[t])
                for at, c in enumerate(clauses)
                for t in c.terms
                if t in names
            ],
            {"at": pl.UInt32, "row": pl.UInt32, "word": pl.String, "aspect": pl.String},
            orient="row",
        )
        return (
            totals.net_sentiment(terms.join(judged, on="at"), "row", "aspect", "topic")
            .join(self.verdicts, on=["row", "topic"], how="left", suffix="_of_post")
            .with_columns(typical=pl.col("sentiment").eq_missing(pl.col("sentiment_of_post")))
            .sort("row", "aspect", "topic")
        )


def compare(
    posts: pl.DataFrame,
    *,
    topics: naming.Topics = (),
    pair_columns: Sequence[str] | None = None,
    judge: Judge | None = None,
) -> Comparison:
    """Judge the posts that name any of `topics`, or the two names in their own `pair_columns`."""
    parsed = naming.parse(topics, pair_columns=pair_columns)
    if pair_columns:
        columns = [own_column(posts, name, "--pair-columns") for name in pair_columns]
        sides, found = [c.name for c in columns], naming.find_pairs(posts["text"], *columns)
    else:
        sides, found = [topic[0] for topic in parsed], naming.find(posts["text"], parsed)
    judge, by_language = judge or Judge(), _by_language(found)
    return Comparison(
        posts=posts,
        topics=parsed,
        sides=sides,
        judge=judge,
        by_language=by_language,
        verdicts=_verdicts(by_language, judge),
    )


def _by_language(found: Found) -> dict[str, Found]:
    # Names say nothing of a post's language: iPhone은 Galaxy보다 좋다.
    texts = [post.replaced(dict.fromkeys(post.named, " ")) for post in found.values()]
    labels = Labeller("fast")(pl.DataFrame({"text": texts}, {"text": pl.String}))
    by_language = defaultdict[str, dict[int, Mentions]](dict)
    for (row, post), code in zip(found.items(), labels["lang"], strict=True):
        # With its names gone, "iPhone SE or XR?" is in no language.
        by_language[ENGLISH if code == UNDETERMINED else code][row] = post
    for code in by_language.keys() & languages.TAGGERS:
        if not languages.is_readable(code) and len(by_language[code]) > len(found) / 2:
            raise HubbubError(languages.how_to_install(code))
    return dict(by_language)


def _verdicts(by_language: Mapping[str, Found], judge: Judge) -> pl.DataFrame:
    rows = [
        (row, side, post.topics[side][0], sentiment, None if prefers is None else side == prefers)
        for code, found in by_language.items()
        if languages.is_readable(code)
        for (row, post), (sentiments, prefers) in zip(
            found.items(), judge(list(found.values()), code), strict=True
        )
        for side, sentiment in sentiments.items()
    ]
    return pl.DataFrame(rows, _VERDICT, orient="row").sort("row", "topic")
