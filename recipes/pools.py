"""Texts for a larger model to label, so that a smaller one can learn from its answers."""

import numpy as np
import polars as pl

from hubbub.models.cleaning import HANDLE, LINK
from recipes.corpus import READINGS, WRITTEN, Corpus, resample
from recipes.emoji import GLOSSES, MEANINGS
from recipes.english import is_english

# The share of each set that the teacher has time for. The student labels the rest.
FOR_TEACHER = {
    "opinion/fact_opinion": 1,
    "sentiment/tweeteval_sentiment": 1,
    "sentiment/airline": 1,
    WRITTEN: 1,
    "sentiment/goemotions": 0.6,
    "sentiment/tweet_sentiment_extraction": 0.35,
    "sentiment/sentistrength_twitter": 1,
    "sentiment/gop_debate": 0.9,
    "sentiment/apple": 0.7,
    "sentiment/financial_news_tweets": 0.6,
    "sentiment/vader_ground_truth": 0.4,
    "sentiment/tweeteval_emotion": 1,
    "sentiment/tweeteval_irony": 1,
    "sentiment/complaints": 1,
    "sentiment/sxsw_brands": 0.25,
    "sentiment/self_driving": 0.4,
    "opinion/climate_news_opinion": 0.8,
    "opinion/crisislex_t26": 0.3,
    "opinion/tweet_acts": 1,
    "opinion/babe_opinion": 1,
    "outcomes/bank_tweets_2020_2022": 0.15,
    "reasons/banking77": 0.2,
    "targets/reddit_iphone_android": 0.2,
    "unlabelled/pool_business_news": 0.6,
    "unlabelled/pool_crisislex_t6": 0.2,
    "unlabelled/pool_emoticon_tweets_2011": 0.13,
    "unlabelled/pool_reddit_2013": 0.09,
    "unlabelled/pool_sentiment140": 0.07,
    "unlabelled/pool_support_brands": 0.06,
    "unlabelled/pool_support_customers": 0.42,
    "unlabelled/pool_tweeteval_emoji": 0.07,
}
ABOUT_AIRLINES = ("sentiment/airline", "unlabelled/pool_support_customers")
DECORATED, FRAGMENTS = "decorated", "fragments"
MAX_CHARACTERS = 280


def posts(corpus: Corpus) -> pl.DataFrame:
    """Every training text: `text`, `source`, CLD2's `english`, and `for_teacher`."""
    parts = []
    for name, share in FOR_TEACHER.items():
        rows = corpus.rows(name)
        text = pl.col("text")
        if "emoji" in rows.columns:  # This set had its emoji cut out, and places put in.
            text = text.str.replace(r"\s@ .*", "") + " " + pl.col("emoji")
        chosen = np.random.default_rng(0).random(len(rows)) < share
        parts.append(rows.select(text, source=pl.lit(name), for_teacher=chosen))
    table = pl.concat(parts).unique("text", keep="first", maintain_order=True)
    is_labelled = pl.col("source").is_in(list(READINGS))
    beginning = pl.col("text").str.head(MAX_CHARACTERS)
    table = table.with_columns(pl.when(is_labelled).then("text").otherwise(beginning))
    table = table.with_columns(english=is_english(table["text"]))
    table = table.with_columns(pl.col("for_teacher") & pl.col("english").fill_null(True))
    made = (
        decorated(corpus, table)
        .to_frame()
        .with_columns(source=pl.lit(DECORATED), for_teacher=True),
        fragments(table["text"])
        .to_frame()
        .with_columns(source=pl.lit(FRAGMENTS), for_teacher=False),
    )
    return pl.concat([table, *made], how="diagonal")


def decorated(corpus: Corpus, table: pl.DataFrame) -> pl.Series:
    """Short posts with an emoji or a hashtag added, since the public sets have few that matter."""
    random = np.random.default_rng(0)
    written = corpus.rows(WRITTEN)
    plain = table.filter("english", pl.col("text").str.len_chars() < 45)["text"]
    neutral = written.filter(pl.col("sentiment") == "neutral")["text"]
    openings = neutral.str.extract(r"^(\w+ \w+ \w+)\b").drop_nulls()
    carriers = [*plain.sample(3000, seed=0), *neutral, *openings, *[""] * 500]

    feelings = list("".join(MEANINGS.values()))
    emoji = [*random.choice(feelings, 9000).tolist(), *GLOSSES]
    runs = [symbol * random.choice([1, 1, 2, 3]) for symbol in emoji]
    phrases = pl.concat([written["text"], plain]).str.strip_chars_end(".!")
    phrases = phrases.filter(phrases.str.contains(r"^[A-Za-z]+( [a-z]+){0,3}$")).head(4000)
    hashtags = ["#" + phrase.title().replace(" ", "") for phrase in phrases]
    marks = runs + hashtags
    picks = random.integers(len(carriers), size=len(marks))
    pairs = zip(picks, marks, strict=True)
    return pl.Series("text", [f"{carriers[pick]} {mark}".strip() for pick, mark in pairs])


def fragments(texts: pl.Series) -> pl.Series:
    """Single words and short phrases. A whole post does not say which of its words mattered."""
    words = texts.str.replace_all(f"{LINK}|{HANDLE}", "").str.extract_all(r"\S+")
    counts = words.explode().str.to_lowercase().str.extract(r"^#?([a-z']{3,})\W*$").value_counts()
    singles = counts.filter(pl.col("count") > 2).to_series()
    some = resample(words.to_frame("words"), 0.2, seed=0)
    random = np.random.default_rng(0)
    some = some.with_columns(place=random.random(len(some)), size=random.integers(2, 7, len(some)))
    start = (pl.col("place") * pl.col("words").list.len()).cast(pl.Int64)
    phrases = some.select(pl.col("words").list.slice(start, "size").list.join(" ")).to_series()
    return pl.concat([singles, phrases]).drop_nulls().unique().sort().alias("text")
