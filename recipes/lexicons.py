"""Rebuild the sentiment word lists: `python -m recipes.lexicons DATA en ko`.

English words are scored by the shipped accurate model, so rebuild that list when it changes.
"""

import math
from collections import Counter
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from hubbub.analyses.compare.languages import en, language
from hubbub.analyses.compare.languages.words import Role
from hubbub.models import shipped
from hubbub.models.heads import Prediction
from hubbub.models.lexicons import WORD_LISTS
from hubbub.models.mentions import FIRST_RIVAL, SECOND_RIVAL, Mentions
from recipes.corpus import Corpus

ENGLISH_POOLS = ("unlabelled/pool_reddit_2013", "unlabelled/pool_sentiment140")
ENGLISH_WORDS = 12_000
STRONG = 0.7  # The least lead of one sign's probability over the other's.

KOREAN_REVIEWS = 50_000
FEWEST_REVIEWS = 12
# The least log odds. Nouns need more, since many only name what bad films have.
KOREAN_BARS = {Role.VERB: 1.1, Role.NOUN: 2.2}

# Model-written entries that overrule the derived ones; 0 removes a word. Neither source teaches
# what is good in a product, and film reviews say 낫다 (better) of other films.
WRITTEN = {
    "en": {
        1: "good great nice love better best superior faster easier cheaper safer smoother prefer",
        -1: "bad poor slow hate worse worst inferior slower harder pricier overpriced",
        0: "more like well thank thanks",
    },
    "ko": {
        1: """좋다 낫다 빠르다 편하다 편리하다 저렴하다 싸다 가볍다 선명하다 튼튼하다 예쁘다 이쁘다
            괜찮다 만족 만족하다 친절하다 맛있다 우수하다 좋아하다 선호하다 추천 추천하다 최고
            짱""",
        -1: """나쁘다 느리다 불편하다 비싸다 무겁다 불친절하다 맛없다 싫다 싫어하다 구리다 후지다
            별로 불량 고장 발열 버그 끊기다 버벅거리다 후회 후회하다 늦다""",
        0: """높다 낮다 기다리다 남다 관하다 겪다 닿다 울리다 슬프다 차갑다 나가다 넘어가다 넣다
            끄다 끼우다 낮추다 붙이다 시키다 자다 지르다 지우다 포장하다 거리다 이하 제로""",
    },
}

_CONTENT = (Role.NOUN, Role.NAME, Role.VERB, Role.OTHER, Role.FILLER)


def english(corpus: Corpus) -> dict[str, int]:
    """Common words that the model finds polar both alone and in a sentence.

    Comparatives such as "faster" are neutral alone, so they are put to the preference head.
    """
    texts = pl.concat(corpus.rows(name)["text"] for name in ENGLISH_POOLS)
    counts = texts.str.extract_all(r"\b[a-z]{3,}\b").explode().drop_nulls().value_counts()
    common = counts.sort("count", "text", descending=True)["text"].head(ENGLISH_WORDS)
    tagged = (en.read(Mentions.of(word)) for word in common)
    words = pl.Series(sorted({w.form for (w,) in tagged if w.role in _CONTENT}))
    leads = _lead(words, "sentiment", "positive", "negative")
    polar = words.filter(leads.abs() > STRONG)
    in_use = _lead("It is " + polar + ".", "sentiment", "positive", "negative")
    agreed = in_use * leads.filter(leads.abs() > STRONG) > STRONG**2
    lexicon = dict(zip(polar.filter(agreed), in_use.filter(agreed).sign(), strict=True))

    comparatives = pl.Series([w for w, tag in en.parser.find_tags(words) if tag in ("JJR", "RBR")])
    framed = f"{FIRST_RIVAL} is " + comparatives + f" than {SECOND_RIVAL}"
    leads = _lead(framed, "preference", "better", "worse")
    for word, lead in zip(comparatives, leads, strict=True):
        if abs(lead) > STRONG:
            lexicon[word] = math.copysign(1, lead)
    return {word: int(sign) for word, sign in lexicon.items()}


def korean(corpus: Corpus) -> dict[str, int]:
    """Verbs and nouns that are far commoner in NSMC's good reviews or in its bad ones."""
    reviews = corpus.rows("korean/ko_nsmc_pool")
    counts = {"positive": Counter(), "negative": Counter()}
    for label, count in counts.items():
        for text in reviews.filter(label=label)["text"].sample(KOREAN_REVIEWS // 2, seed=0):
            words = language("ko").read(Mentions.of(text))
            if not any(word.role in (Role.NEGATION, Role.THAN) for word in words):
                count.update({word for word in words if word.role in KOREAN_BARS})
    good, bad = counts.values()
    lexicon = {}
    for word, reviews_with in (good + bad).items():
        odds = math.log((good[word] + 2) / (bad[word] + 2) * bad.total() / good.total())
        if reviews_with >= FEWEST_REVIEWS and abs(odds) > KOREAN_BARS[word.role]:
            lexicon[word.form] = 1 if odds > 0 else -1
    return {word: sign for word, sign in lexicon.items() if len(word) > 1}


def _lead(texts: pl.Series, head: str, good: str, bad: str) -> pl.Series:
    prediction = Prediction.of_head(head, shipped.logits(texts))
    return pl.Series(prediction.chance_of(good) - prediction.chance_of(bad))


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public data sets.")],
    codes: Annotated[list[str], typer.Argument(help="The languages: en, ko or both.")],
) -> None:
    for code in codes:
        lexicon = {"en": english, "ko": korean}[code](Corpus(data))
        lexicon |= {word: sign for sign, words in WRITTEN[code].items() for word in words.split()}
        table = pl.DataFrame(sorted(lexicon.items()), ["word", "polarity"], orient="row")
        table = table.filter(pl.col("polarity") != 0)
        table.write_csv(WORD_LISTS / f"{code}.tsv", separator="\t")
        typer.echo(f"{code}: {len(table):,} words")


if __name__ == "__main__":
    typer.run(main)
