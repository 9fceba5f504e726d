"""The public sets as examples: a text, and a weight on each class of each head it teaches."""

from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

import polars as pl

from hubbub.models.heads import HEADS
from hubbub.posts import SENTIMENTS
from hubbub.spellings import respell
from recipes.credits import CREDITS

WRITTEN = "written/english"

_LABEL = pl.col("label")
_FEELING_IS_OPINION = pl.when(_LABEL.is_in(["negative", "positive"])).then(pl.lit("opinion"))
_AGREED = pl.col("confidence") > 0.6
_EVERY_ROW = pl.lit(True)


@dataclass(frozen=True)
class Reading:
    """How one set's columns become classes."""

    classes: dict[str, pl.Expr] = field(default_factory=lambda: {"sentiment": _LABEL})
    keep: pl.Expr = field(default_factory=lambda: _EVERY_ROW)
    # A kind inferred from another label is right less often than one that was asked for.
    kind_weight: float = 0.2
    # The sets disagree about how much is neutral. Training adds a set's log class shares to the
    # logits, so that the network learns the text and not the set's habits.
    discount_shares: bool = True


READINGS = {
    "sentiment/tweeteval_sentiment": Reading(),
    "sentiment/airline": Reading(
        {
            "sentiment": _LABEL,
            "kind": _FEELING_IS_OPINION,
            "reason": pl.col("negativereason").map_batches(
                lambda names: respell(names, HEADS["reason"]), pl.String
            ),
        },
        discount_shares=False,
    ),
    "opinion/fact_opinion": Reading(
        {"sentiment": pl.col("tone"), "kind": _LABEL}, kind_weight=1, discount_shares=False
    ),
    WRITTEN: Reading(
        {"sentiment": pl.col("sentiment"), "kind": pl.col("kind")},
        kind_weight=1,
        discount_shares=False,
    ),
    "sentiment/goemotions": Reading(
        {"sentiment": _LABEL, "kind": _FEELING_IS_OPINION}, keep=_LABEL.is_in(SENTIMENTS)
    ),
    "sentiment/tweet_sentiment_extraction": Reading(),
    "sentiment/sentistrength_twitter": Reading(),
    "sentiment/gop_debate": Reading(keep=pl.col("confidence") > 0.9),
    "sentiment/apple": Reading(keep=_AGREED & _LABEL.is_in(SENTIMENTS)),
    "sentiment/financial_news_tweets": Reading({"sentiment": _LABEL, "kind": pl.lit("fact")}),
    "sentiment/vader_ground_truth": Reading(
        keep=(pl.col("domain") != "movies") & ~pl.col("score").abs().is_between(0.2, 0.9)
    ),
    "sentiment/tweeteval_emotion": Reading(
        {"sentiment": _LABEL.replace(["anger", "sadness", "joy"], ["negative"] * 2 + ["positive"])},
        keep=_LABEL != "optimism",
        discount_shares=False,
    ),
    "sentiment/complaints": Reading(
        {"sentiment": pl.lit("negative"), "kind": pl.lit("opinion")},
        keep=_LABEL == "complaint",
        discount_shares=False,
    ),
}


@dataclass(frozen=True)
class Corpus:
    """A folder of the public sets; with `commercial`, the non-commercial ones read as empty."""

    folder: Path
    commercial: bool = False

    def allows(self, name: str) -> bool:
        return not (self.commercial and CREDITS[name].non_commercial)

    def rows(self, name: str, split: str = "train") -> pl.DataFrame:
        """One split of a set, in its own columns."""
        if name.startswith("written/"):
            rows = pl.read_csv(
                Path(__file__).parent / name / "*.tsv", separator="\t", quote_char=None
            )
        else:
            rows = pl.read_parquet(self.folder / f"{name}.parquet")
        if "split" not in rows.columns:
            rows = rows.with_columns(split=pl.lit("train"))
        if name == "opinion/fact_opinion":  # It has no val split, so a tenth of train serves.
            tenth = pl.Series([crc32(text.encode()) % 10 == 0 for text in rows["text"]])
            held_out = (pl.col("split") == "train") & tenth
            rows = rows.with_columns(split=pl.when(held_out).then(pl.lit("val")).otherwise("split"))
            if not self.allows("unlabelled/pool_support_customers"):
                rows = rows.filter(pl.col("source") != "support")
        rows = rows.filter(pl.col("split") == split, pl.col("text").str.strip_chars() != "")
        return rows if self.allows(name) else rows.clear()

    def examples(self, name: str, split: str = "train") -> pl.DataFrame:
        """`text`, an array of class weights for each head taught, and the sentiment `offset`."""
        reading = READINGS[name]
        rows = self.rows(name, split).filter(reading.keep).unique("text", maintain_order=True)
        rows = rows.select("text", **reading.classes)
        offset = [
            (pl.col("sentiment") == sentiment).mean().log()
            if reading.discount_shares
            else pl.lit(0.0)
            for sentiment in SENTIMENTS
        ]
        return rows.with_columns(
            *(
                one_hot(head, reading.kind_weight if head == "kind" else 1)
                for head in reading.classes
            ),
            offset=pl.concat_arr(offset).cast(pl.Array(pl.Float32, len(SENTIMENTS))),
        )

    def mix(self, amounts: dict[str, float], *, seed: int) -> pl.DataFrame:
        """Examples from several sets; an amount of 0.5 is half a set, and 2 is all of it twice."""
        return pl.concat(
            (resample(self.examples(name), amount, seed=seed) for name, amount in amounts.items()),
            how="diagonal",
        )


def one_hot(head: str, weight: float = 1) -> pl.Expr:
    """The column `head` as class weights; all zero where it names none of the head's classes."""
    return pl.concat_arr(
        (pl.col(head).eq_missing(name) * weight).cast(pl.Float32) for name in HEADS[head]
    ).alias(head)


def resample(rows: pl.DataFrame, amount: float, *, seed: int) -> pl.DataFrame:
    whole, part = divmod(amount, 1)
    return pl.concat([*[rows] * int(whole), rows.sample(fraction=part, seed=seed)])
