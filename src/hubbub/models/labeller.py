"""Posts in, the same posts with labels out."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.models import columns, shipped
from hubbub.models.compiling import interpret_first, parallel_map
from hubbub.models.cues import METADATA, Cues
from hubbub.models.fast import fast_model, other_languages
from hubbub.models.heads import HEADS, Prediction
from hubbub.models.language import UNDETERMINED, identify
from hubbub.models.mentions import Mentions
from hubbub.models.pieces import Floats, Pieces
from hubbub.models.reasons import EXAMPLE_FILES, ReasonsByExample, read_examples
from hubbub.models.shipped import ACCURATE, FAST
from hubbub.models.targets import feelings
from hubbub.posts import LABEL_COLUMNS, PROBABILITIES

if TYPE_CHECKING:
    from hubbub.models.custom import CustomModel

AIRLINE = "airline"
FEWEST_A_THREAD, MOST_A_CHUNK = 1_000, 15_000  # Posts.


class Labeller:
    """A model and the labels asked of it. `model` is "fast", "accurate" or a model's folder."""

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        reasons: str | Path | None = None,
        all_posts: bool = False,
        target: str | None = None,
        target_column: str | None = None,
        cues: Cues | None = None,
    ) -> None:
        if all_posts and reasons is None:
            raise HubbubError("--all-posts gives every post a reason, so add --reasons.")
        if target is not None and target_column is not None:
            raise HubbubError("Give --target or --target-column, not both.")
        self.name = ACCURATE if model is None else str(model)
        self.custom = None if model in (None, FAST, ACCURATE) else _load_custom(self.name)
        self._is_chosen = model is not None
        # A quick model of the user's is not kept waiting for the columns that it leaves.
        is_quick = model == FAST or (self.custom and not self.custom.stands_on_accurate)
        self._shipped = FAST if is_quick else ACCURATE
        self._wants_reasons, self.all_posts = reasons is not None, all_posts
        self._own_reasons = None if reasons in (None, AIRLINE) else _load_reasons(str(reasons))
        self._target, self._target_column, self._cues = target, target_column, cues

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        return columns.attach(posts, self.labels(posts))

    def needs(self, posts: pl.DataFrame) -> pl.DataFrame:
        """The only columns that labels depend on."""
        target = [] if self._target_column is None else [self._targets(posts).name]
        return posts[[name for name in posts.columns if name in ("text", *METADATA, *target)]]

    def labels(self, posts: pl.DataFrame) -> pl.DataFrame:
        known, threads = self.needs(posts), pl.thread_pool_size()
        rounds = len(posts) // (threads * MOST_A_CHUNK) + 1  # Whole ones, or a thread stands idle.
        size = max(len(posts) // (threads * rounds) + 1, FEWEST_A_THREAD)
        chunks = [known[at : at + size] for at in range(0, len(posts) or 1, size)]
        # The transformer keeps every core busy by itself.
        is_light = self._shipped == FAST and self._own_reasons is None
        labels = pl.concat((parallel_map if is_light else map)(self._label, chunks))
        return labels.hstack(self._target_sentiment(posts, labels))

    @property
    def classes(self) -> dict[str, Sequence[str]]:
        """The classes of each column of labels, those asked for first."""
        asked: dict[str, Sequence[str]] = {}
        if self._wants_reasons:
            asked["reason"] = self._own_reasons.classes if self._own_reasons else HEADS["reason"]
        if self.custom:
            head = self.custom.head
            asked.setdefault(self.custom.column, HEADS[head] if head else self.custom.classes)
        return asked | {
            head: HEADS[head] for head in columns.WITH_PROBABILITIES if head not in asked
        }

    def reuses(self, posts: pl.DataFrame) -> bool:
        """Whether `complete` would keep the labels that these posts have."""
        return not self._is_chosen and set(PROBABILITIES) <= set(posts.columns)

    def complete(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Posts ready for an analysis: labelled afresh, or with only what they lack added."""
        if not self.reuses(posts):
            if self.custom and self.custom.column in LABEL_COLUMNS and not self.custom.head:
                raise HubbubError(
                    f"The model in '{self.name}' fills '{self.custom.column}' with its own "
                    "classes, which analyses cannot use. Train it under another column name."
                )
            return self(posts)
        posts = columns.restore(posts)
        if self._wants_reasons:
            posts = columns.attach(posts, self._reasons(posts["text"], posts, None).to_frame())
        return columns.attach(posts, pl.DataFrame(self._target_sentiment(posts, posts)))

    def predict(self, texts: pl.Series) -> Prediction:
        """The main answer for variants of the first text: sentiment, or a user's own classes."""
        if self.custom:
            return self.custom.predict(texts.to_frame("text"))
        lang = identify(texts[:1])[0].item()
        if lang in other_languages():
            return Prediction.of_head("sentiment", fast_model(lang).logits(Pieces.of(texts)))
        return Prediction.of_head("sentiment", shipped.logits(texts, self._shipped))

    def seconds_per_post(self, sample: pl.DataFrame) -> float:
        """The pace on this machine, measured on posts like these."""
        interpret_first(0)
        self(sample.head(1))  # Loading the model is paid once.
        start = time.perf_counter()
        self(sample)
        return (time.perf_counter() - start) / max(sample.height, 1)

    def _label(self, posts: pl.DataFrame) -> pl.DataFrame:
        texts = posts["text"]
        lang, foreign, scores = identify(texts)
        unsupported = foreign & ~lang.is_in(other_languages()) & (self.custom is None)
        skipped = columns.skip_causes(texts, scores.words, unsupported)
        readable, logits = skipped.is_null(), scores.logits
        if self._shipped == ACCURATE:
            rows = readable if self.custom else readable & ~foreign
            logits[rows] = shipped.logits(texts.filter(rows))[:, : logits.shape[1]]
        sentiment, understood = logits.copy() if self.custom else logits, ~foreign
        for code in other_languages():
            if (rows := lang == code).any():
                sentiment[rows.to_numpy()] = fast_model(code).logits(Pieces.of(texts.filter(rows)))
                understood |= rows
        labels = pl.DataFrame(
            {"lang": lang.set(skipped.is_not_null() & ~foreign, UNDETERMINED)}
            | columns.of_head(
                "sentiment", Prediction.of_head("sentiment", sentiment), readable & understood
            )
            | columns.of_head("kind", Prediction.of_head("kind", logits), readable & ~foreign)
        )
        if self.custom:
            labels = _with_custom(labels, self.custom, posts.with_columns(logits=logits), readable)
        if self._wants_reasons:
            known = labels.with_columns(skipped=skipped)
            labels = labels.with_columns(self._reasons(texts, known, logits))
        return labels.hstack([skipped.alias("skipped"), *(self._cues(posts) if self._cues else ())])

    def _reasons(self, texts: pl.Series, labels: pl.DataFrame, logits: Floats | None) -> pl.Series:
        complains = labels["sentiment"].eq_missing("negative")
        wanted = labels["skipped"].is_null() if self.all_posts else complains
        if self._own_reasons is None or isinstance(self._own_reasons, ReasonsByExample):
            wanted &= columns.in_english(labels)
        if self._own_reasons:
            found = self._own_reasons(texts.filter(wanted))
        else:
            rows = shipped.logits(texts.filter(wanted)) if logits is None else logits[wanted]
            found = Prediction.of_head("reason", rows).likeliest()
        return columns.spread(found, wanted).alias("reason")

    def _targets(self, posts: pl.DataFrame) -> pl.Series:
        if self._target_column is None:
            return pl.repeat(self._target, posts.height, eager=True)
        return spellings.column(posts, self._target_column, "--target-column")

    def _target_sentiment(self, posts: pl.DataFrame, labels: pl.DataFrame) -> list[pl.Series]:
        """Null where the post does not name its target."""
        if self._target is None and self._target_column is None:
            return []
        names = self._targets(posts).cast(pl.String).set(~columns.in_english(labels), None)
        pairs = zip(posts["text"], names, strict=True)
        read = [Mentions.of(text, (name,)) if text and name else None for text, name in pairs]
        wanted = pl.Series([bool(post and post.found) for post in read], dtype=pl.Boolean)
        found = feelings([(post, 0) for post in read if post and post.found]).likeliest()
        return [columns.spread(found, wanted).alias("target_sentiment")]


def _load_custom(folder: str) -> "CustomModel":
    from hubbub.models.custom import CustomModel

    return CustomModel.load(Path(folder).expanduser())


def _load_reasons(source: str) -> "CustomModel | ReasonsByExample":
    built_in = {file.stem: file for file in sorted(EXAMPLE_FILES.glob("*.toml"))}
    path = built_in.get(source) or Path(source).expanduser()
    if path.is_dir():
        return _load_custom(source)
    if path.is_file():
        return ReasonsByExample(read_examples(path))
    raise HubbubError(
        f"There is no '{source}'. Give --reasons {', '.join([AIRLINE, *built_in])}, "
        "a TOML file of examples, or a folder written by `hubbub train`."
    )


def _with_custom(
    labels: pl.DataFrame, model: "CustomModel", posts: pl.DataFrame, rows: pl.Series
) -> pl.DataFrame:
    """Add the model's own column. If it has a shipped head's classes, it replaces that head."""
    prediction = model.predict(posts.filter(rows))
    if model.head:
        own = columns.of_head(model.head, prediction)
    else:
        labels = labels.drop(
            f"p_{name}" for name in columns.WITH_PROBABILITIES.get(model.column, ())
        )
        own = {f"p_{model.column}": pl.Series(prediction.probabilities.max(axis=1))}
    own = {model.column: prediction.likeliest()} | own
    return labels.with_columns(
        **{name: columns.spread(values, rows) for name, values in own.items()}
    )
