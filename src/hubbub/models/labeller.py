"""Posts in, the same posts with labels out."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.models import shipped
from hubbub.models.compiling import parallel_map
from hubbub.models.fast import fast_model, other_languages
from hubbub.models.heads import HEADS, Prediction
from hubbub.models.language import ENGLISH, UNDETERMINED, identify
from hubbub.models.mentions import mark_targets
from hubbub.models.pieces import Floats, Pieces
from hubbub.models.reasons import EXAMPLE_FILES, ReasonsByExample, read_examples
from hubbub.models.shipped import ACCURATE, FAST
from hubbub.posts import DELETED_TEXTS, LABEL_COLUMNS, PROBABILITIES, SENTIMENTS

if TYPE_CHECKING:
    from hubbub.models.custom import CustomModel

AIRLINE = "airline"
CHUNK_POSTS = (2_000, 30_000)  # The fewest worth a thread, and the most held at once.
_WORDS_IN_NO_PLACEHOLDER = 1 + max(len(text.split()) for text in DELETED_TEXTS)
_PROBABILITY_COLUMNS = {"sentiment": SENTIMENTS, "kind": ("opinion",)}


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
    ) -> None:
        if all_posts and reasons is None:
            raise HubbubError("--all-posts gives every post a reason, so add --reasons.")
        if target is not None and target_column is not None:
            raise HubbubError("Give --target or --target-column, not both.")
        self.name = ACCURATE if model is None else str(model)
        self.custom = None if model in (None, FAST, ACCURATE) else _load_custom(self.name)
        self._is_chosen = model is not None
        self._shipped = FAST if model == FAST else ACCURATE
        self._wants_reasons, self.all_posts = reasons is not None, all_posts
        self._own_reasons = None if reasons in (None, AIRLINE) else _load_reasons(str(reasons))
        self._target, self._target_column = target, target_column

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        texts = posts["text"]
        size = int(np.clip(len(texts) // pl.thread_pool_size() + 1, *CHUNK_POSTS))
        chunks = [texts[at : at + size] for at in range(0, len(texts) or 1, size)]
        # The transformer keeps every core busy by itself.
        is_light = self._shipped == FAST and self._own_reasons is None
        labels = pl.concat((parallel_map if is_light else map)(self._label, chunks))
        return _attach(posts, labels.with_columns(self._target_sentiment(posts, labels)))

    @property
    def classes(self) -> dict[str, Sequence[str]]:
        """The classes of each column of labels, those asked for first."""
        asked: dict[str, Sequence[str]] = {}
        if self._wants_reasons:
            asked["reason"] = self._own_reasons.classes if self._own_reasons else HEADS["reason"]
        if self.custom:
            asked.setdefault(self.custom.column, HEADS.get(self.custom.head, self.custom.classes))
        return asked | {head: HEADS[head] for head in _PROBABILITY_COLUMNS if head not in asked}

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
        posts = _restore_labels(posts)
        if self._wants_reasons:
            posts = _attach(posts, self._reasons(posts["text"], posts, None).to_frame())
        return _attach(posts, pl.DataFrame(self._target_sentiment(posts, posts)))

    def predict(self, texts: pl.Series) -> Prediction:
        """The main answer for variants of the first text: sentiment, or a user's own classes."""
        if self.custom:
            return self.custom.predict(texts)
        lang = identify(texts[:1], fast_model().scores(Pieces.of(texts[:1])))["lang"].item()
        if lang in other_languages():
            return Prediction.of_head("sentiment", fast_model(lang).logits(Pieces.of(texts)))
        return Prediction.of_head("sentiment", shipped.logits(texts, self._shipped))

    def seconds_per_post(self, sample: pl.DataFrame) -> float:
        """The pace on this machine, measured on posts like these."""
        self(sample.head(1))  # Loading the model is paid once.
        start = time.perf_counter()
        self(sample)
        return (time.perf_counter() - start) / max(sample.height, 1)

    def _label(self, texts: pl.Series) -> pl.DataFrame:
        scores = fast_model().scores(Pieces.of(texts))
        lang, foreign = identify(texts, scores)
        unsupported = foreign & ~lang.is_in(other_languages()) & (self.custom is None)
        skipped = _skip_causes(texts, scores.words, unsupported)
        readable, logits = skipped.is_null(), scores.logits
        if self._shipped == ACCURATE:
            rows = readable if self.custom else readable & ~foreign
            logits[rows] = shipped.logits(texts.filter(rows))[:, : logits.shape[1]]
        sentiment, understood = logits.copy() if self.custom else logits, ~foreign
        for code in other_languages():
            if (rows := lang == code).any():
                sentiment[rows] = fast_model(code).logits(Pieces.of(texts.filter(rows)))
                understood |= rows
        labels = pl.DataFrame(
            {"lang": lang.set(skipped.is_not_null() & ~foreign, UNDETERMINED)}
            | _columns(
                "sentiment", Prediction.of_head("sentiment", sentiment), readable & understood
            )
            | _columns("kind", Prediction.of_head("kind", logits), readable & ~foreign)
        )
        if self.custom:
            labels = _with_custom(labels, self.custom, texts, logits, readable)
        if self._wants_reasons:
            known = labels.with_columns(skipped=skipped)
            labels = labels.with_columns(self._reasons(texts, known, logits))
        return labels.with_columns(skipped=skipped)

    def _reasons(self, texts: pl.Series, labels: pl.DataFrame, logits: Floats | None) -> pl.Series:
        complains = labels["sentiment"].eq_missing("negative")
        wanted = labels["skipped"].is_null() if self.all_posts else complains
        if self._own_reasons is None or isinstance(self._own_reasons, ReasonsByExample):
            wanted &= _in_english(labels)
        if self._own_reasons:
            found = self._own_reasons(texts.filter(wanted))
        else:
            rows = shipped.logits(texts.filter(wanted)) if logits is None else logits[wanted]
            found = Prediction.of_head("reason", rows).likeliest()
        return _spread(found, wanted).alias("reason")

    def _target_sentiment(self, posts: pl.DataFrame, labels: pl.DataFrame) -> list[pl.Series]:
        """Null where the post does not name its target. Only the accurate model has this head."""
        if self._target_column is not None:
            names = spellings.column(posts, self._target_column, "--target-column")
        elif self._target is not None:
            names = pl.repeat(self._target, posts.height, eager=True)
        else:
            return []
        marked = mark_targets(posts["text"], names)
        wanted = marked.is_not_null() & _in_english(labels)
        found = Prediction.of_head("target", shipped.logits(marked.filter(wanted))).likeliest()
        return [_spread(found, wanted).alias("target_sentiment")]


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


def _skip_causes(texts: pl.Series, words: Floats, foreign: pl.Series) -> pl.Series:
    rows = pl.Series(words < _WORDS_IN_NO_PLACEHOLDER) | foreign
    text = pl.col("text").str.strip_chars()
    causes = (
        pl.DataFrame({"text": texts, "foreign": foreign})
        .filter(rows)
        .select(
            pl.when(text.fill_null("") == "")
            .then(pl.lit("empty"))
            .when(text.is_in(DELETED_TEXTS))
            .then(pl.lit("deleted"))
            .when("foreign")
            .then(pl.lit("language"))
        )
    )
    return _spread(causes.to_series(), rows)


def _in_english(labels: pl.DataFrame) -> pl.Series:
    """The labelled posts that the English models can read."""
    is_english = labels["lang"].is_in([ENGLISH, UNDETERMINED]).fill_null(True)
    return is_english & labels["skipped"].is_null()


def _columns(
    head: str, prediction: Prediction, keep: pl.Series | None = None
) -> dict[str, pl.Series]:
    """A head's label and its probabilities, with nulls in the rows not to `keep`."""
    chances = {f"p_{name}": prediction.chance_of(name) for name in _PROBABILITY_COLUMNS[head]}
    columns = pl.DataFrame({head: prediction.likeliest(), **chances})
    return (columns if keep is None else columns.select(pl.when(keep).then(pl.all()))).to_dict()


def _with_custom(
    labels: pl.DataFrame, model: "CustomModel", texts: pl.Series, logits: Floats, rows: pl.Series
) -> pl.DataFrame:
    """Add the model's own column. If it has a shipped head's classes, it replaces that head."""
    prediction = model.predict(texts.filter(rows), logits[rows])
    if model.head:
        columns = _columns(model.head, prediction)
    else:
        labels = labels.drop(f"p_{name}" for name in _PROBABILITY_COLUMNS.get(model.column, ()))
        columns = {f"p_{model.column}": pl.Series(prediction.probabilities.max(axis=1))}
    columns = {model.column: prediction.likeliest()} | columns
    return labels.with_columns(**{name: _spread(values, rows) for name, values in columns.items()})


def _spread(values: pl.Series, rows: pl.Series) -> pl.Series:
    """`values` in the rows that are true, and nulls in the others."""
    return values.clear(len(rows)).scatter(np.flatnonzero(rows), values)


def _restore_labels(posts: pl.DataFrame) -> pl.DataFrame:
    """Give labels that were read from a file their types, and derive those that are missing."""
    try:
        posts = posts.with_columns(pl.col(PROBABILITIES).cast(pl.Float32))
    except pl.exceptions.PolarsError as error:
        raise HubbubError(
            f"{', '.join(PROBABILITIES)} must be numbers. Add --model to label the posts afresh."
        ) from error
    chances = posts.select(PROBABILITIES).fill_null(0).to_numpy()
    is_labelled = pl.all_horizontal(pl.col(PROBABILITIES).is_not_null())
    derived = {
        "sentiment": pl.when(is_labelled).then(Prediction(SENTIMENTS, chances).likeliest()),
        "skipped": pl.when(~is_labelled).then(pl.lit("empty")),
    }
    return posts.with_columns(
        (pl.col(name) if name in posts.columns else derived.get(name, pl.lit(None)))
        .cast(dtype, strict=False)
        .alias(name)
        for name, dtype in LABEL_COLUMNS.items()
    )


def _attach(posts: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Add the labels. A column of the same name is kept as NAME_input."""
    for name in labels.columns:
        kept = name
        while kept in posts.columns:
            kept += "_input"
        posts = posts.rename({name: kept}, strict=False)
    return posts.with_columns(*labels)
