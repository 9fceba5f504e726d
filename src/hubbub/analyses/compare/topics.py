"""Topics as users type them, and the posts that name them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

import polars as pl

from hubbub.errors import HubbubError
from hubbub.models.cleaning import LINK
from hubbub.models.mentions import Mentions, Topic, words_of

NEITHER = "neither"

Topics = Sequence[str | Sequence[str]] | Mapping[str, str | Sequence[str]]

_SUGGESTIONS = 3
_FEW_POSTS = 5
_POSTS_SEARCHED = 200_000
_MAY_BE_RESPELLED = r"[^\x00-\x7f]|&amp;"  # By `_plain`, which is slow.


def parse(typed: Topics, *, pair_columns: Sequence[str] | None = None) -> tuple[Topic, ...]:
    """From "iPhone,iOS" or ["iPhone", "iOS"] for each topic, or from {"iPhone": ["iOS"]}.

    With `pair_columns` there are none, since each row has its own.
    """
    if pair_columns:
        if typed or len(pair_columns) != 2 or len({name.lower() for name in pair_columns}) != 2:
            raise HubbubError("Give --pair-columns two different columns, and no --topic.")
        return ()
    if isinstance(typed, Mapping):
        typed = [[name, *_names(aliases)] for name, aliases in typed.items()]
    topics = tuple(tuple(_names(topic)) for topic in ([typed] if isinstance(typed, str) else typed))
    if len(topics) < 2 or not all(topics):
        raise HubbubError(
            "A comparison needs two or more named topics, such as "
            '--topic "iPhone,iOS" --topic Android, or else --pair-columns A B.'
        )
    owners: dict[str, int] = {}
    for at, topic in enumerate(topics):
        if topic[0] == NEITHER:
            raise HubbubError(f"{NEITHER!r} marks posts with no preference. Rename that topic.")
        for name in topic:
            if owners.setdefault(_key(name), at) != at:
                raise HubbubError(f"{name!r} is in two topics. Keep it in one.")
    return topics


def find(texts: pl.Series, topics: Sequence[Topic]) -> dict[int, Mentions]:
    """The posts that name a topic, by row. Every topic must appear."""
    # Polars sets aside most posts far sooner than Python could.
    starts = "|".join(pl.escape_regex(words_of(name)[0]) for topic in topics for name in topic)
    rows = texts.cast(pl.String).str.contains(f"(?i:{starts})|{_MAY_BE_RESPELLED}").arg_true()
    plain = _plain(texts[rows])
    is_likely = plain.str.contains(f"(?i){starts}")
    rows, plain = rows.filter(is_likely), plain.filter(is_likely)
    posts = (Mentions.of(text, *topics) for text in plain)
    found = {row: post for row, post in zip(rows, posts, strict=True) if post.found}
    seen = {mention.topic for post in found.values() for mention in post.found}
    if missing := [topic for at, topic in enumerate(topics) if at not in seen]:
        counts = _word_counts(_plain(texts.head(_POSTS_SEARCHED)))
        raise HubbubError(" ".join(_never_named(topic, counts) for topic in missing))
    return found


def find_pairs(texts: pl.Series, first: pl.Series, second: pl.Series) -> dict[int, Mentions]:
    """The posts that name either of their own row's two names, by row."""
    found, spelling = {}, dict[str, Topic]()
    cells = (_plain(column).fill_null("").str.strip_chars() for column in (texts, first, second))
    for row, (text, *names) in enumerate(zip(*cells, strict=True)):
        # "iphone" in one row and "iPhone" in another are one topic.
        pair = [spelling.setdefault(_key(name), (name,)) for name in names]
        if pair[0] != pair[1] and (post := Mentions.of(text, *pair)).found:
            found[row] = post
    return found


def overlooked(texts: pl.Series, topics: Sequence[Topic]) -> Iterator[str]:
    """Advice on longer words that are probably a topic too, as @SouthwestAir is Southwest."""
    known = {_key(name) for topic in topics for name in topic}
    for topic in topics:
        names = "|".join(pl.escape_regex("".join(words_of(name))) for name in topic)
        counts = _word_counts(texts, rf"(?i)[@#]?\b(?:{names})\w*")
        enough = max(_FEW_POSTS, sum(counts.values()) / 10)
        for word, count in counts.items():
            if count >= enough and _key(word) not in known and not Mentions.of(word, topic).found:
                yield (
                    f"{word} appears {count:,} times and is not counted as {topic[0]}. "
                    f'If it should be, use --topic "{",".join(topic)},{word}".'
                )


def _never_named(topic: Topic, counts: Mapping[str, int]) -> str:
    words = {_key(word): word for word in reversed(list(counts))}  # The commonest spelling wins.
    near = []
    for name in map(_key, topic):
        close = get_close_matches(name, words, _SUGGESTIONS, cutoff=0.7)
        holding = [key for key in words if name in key]
        near += [*close[:1], *sorted(holding, key=lambda key: -counts[words[key]])[:1], *close]
    shown = [words[key] for key in dict.fromkeys(near)]
    # With nothing near, offer what looks like a name: a word mostly written with a capital.
    if not shown and topic[0].lower() != topic[0].upper():
        shown = [word for word in counts if counts[word] > counts.get(word.lower(), 0)]
    shown = shown or list(counts)
    listed = ", ".join(f"{word} ({counts[word]:,})" for word in shown[:_SUGGESTIONS])
    advice = f"The nearest names that do appear: {listed}." if listed else "They hold no words."
    return f"No post names {' or '.join(map(repr, topic))}. {advice}"


def _word_counts(texts: pl.Series, pattern: str = r"[@#]?\w{2,40}") -> dict[str, int]:
    """Commonest first."""
    texts = texts.head(_POSTS_SEARCHED).str.replace_all(LINK, " ")
    words = texts.str.extract_all(pattern).explode().drop_nulls().alias("word")
    return dict(words.value_counts().sort("count", "word", descending=[True, False]).rows())


def _names(topic: str | Sequence[str]) -> list[str]:
    names = _plain(
        pl.Series(topic.split(",") if isinstance(topic, str) else topic, dtype=pl.String)
    )
    return [name.strip() for name in names if words_of(name.strip())]


def _plain(texts: pl.Series) -> pl.Series:
    """One spelling for what keyboards and exports write in several ways."""
    return texts.cast(pl.String).str.normalize("NFC").str.replace_many({"’": "'", "&amp;": "&"})


def _key(name: str) -> str:
    return re.sub(r"^[@#]+|\s", "", name).lower()
