"""Learn a user's classes, and measure the result on posts that it has not seen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import binomtest

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.models import shipped
from hubbub.models.cleaning import clean
from hubbub.models.custom import Evidence
from hubbub.models.folders import CARD, check_replaceable, replacing
from hubbub.models.heads import Prediction
from hubbub.posts import POST_COLUMNS
from hubbub.training import linear
from hubbub.training.evaluation import labels_in
from hubbub.training.scores import Scores

MIN_POSTS, MAX_POSTS = 20, 200_000
MIN_POSTS_OF_A_CLASS = 3
FOLDS = 5
ENOUGH_HELD_OUT = 1500  # No more folds are run once this many posts have been scored.


@dataclass(frozen=True)
class Training:
    """What `train` learned from, and its scores on held-out posts."""

    column: str
    posts: int
    scores: Scores
    verdict: str | None  # Against the shipped model, where that has the same classes.

    def card(self) -> str:
        figures = "\n".join(
            f"| {name.replace('_', ' ')} | {value:.3f} | {low:.3f} to {high:.3f} |"
            for name, (value, low, high) in self.scores.overall().items()
            if not np.isnan(low)
        )
        return _CARD.format(
            posts=self.posts,
            classes=len(self.scores.classes),
            held_out=self.scores.counts.sum(),
            figures=figures,
            verdict=f"\n{self.verdict}\n" if self.verdict else "",
        )


_CARD = """# A model from `hubbub train`

It learned {classes} classes from {posts:,} posts; `model.json` names them and their column.
Use it with `hubbub label INPUT --model DIR`, or with `--reasons DIR`.

It is a linear model over a sentence embedding, hashed words and letter sequences, and the
shipped model's probabilities. The folder holds no post.

Scores on {held_out:,} posts, held out together with their duplicates. The saved model was then
fitted on all the posts.

| measure | value | 95% interval |
| --- | --- | --- |
{figures}
{verdict}"""


def train(posts: pl.DataFrame, *, label: str, folder: Path) -> Training:
    """Posts with no text or no label are left out."""
    check_replaceable(folder)
    examples = _examples(posts, label)
    texts, labels = examples["text"], examples.drop("text").to_series()
    folds = assign_folds(texts, labels)
    logits = shipped.logits(texts)
    evidence = Evidence.of(texts, logits)

    margins = np.full((len(texts), labels.n_unique()), np.nan, np.float32)
    for fold in np.unique(folds):
        held_out = folds == fold
        model = linear.fit(evidence.rows(~held_out), labels.filter(~held_out))
        margins[held_out] = model.margins(evidence.rows(held_out))
        if (scored := folds <= fold).sum() >= ENOUGH_HELD_OUT:
            break
    truth = labels.filter(scored)
    factor = linear.sharpness(margins[scored], truth.to_physical().to_numpy())
    model = linear.calibrated(linear.fit(evidence, labels), factor)

    truth, predicted = truth.cast(pl.String), Prediction(model.classes, margins[scored]).likeliest()
    verdict = None
    if model.head:
        rival = Prediction.of_head(model.head, logits[scored]).among(model.classes).likeliest()
        verdict = _verdict(predicted == truth, rival == truth)
    training = Training(model.column, len(texts), Scores.of(truth, predicted), verdict)
    with replacing(folder) as draft:
        model.save(draft)
        (draft / CARD).write_text(training.card(), encoding="utf-8")
    return training


def duplicate_key(text: pl.Expr) -> pl.Expr:
    """The same for a post and its reposts, whatever their handles, links, case and punctuation."""
    plain = clean(text).str.to_lowercase()
    return plain.str.replace_all(r"^rt\b|@user|\bhttp\b|[\p{P}\s]", "")


def assign_folds(texts: pl.Series, labels: pl.Series) -> np.ndarray:
    """Deal each class's groups of duplicates round the folds, so that all folds see the class."""
    table = pl.DataFrame({"text": texts, "label": labels}).with_columns(
        group=duplicate_key(pl.col("text"))
    )
    groups = table.unique("group", keep="first", maintain_order=True)
    sizes = groups.group_by("label").len()
    rare = set(labels) - set(sizes.filter(pl.col("len") >= MIN_POSTS_OF_A_CLASS)["label"])
    if rare:
        raise HubbubError(
            f"Too few different posts of {spellings.listing(labels.filter(labels.is_in(rare)))} in "
            f"'{labels.name}': each class needs {MIN_POSTS_OF_A_CLASS}. Add more, or correct or "
            "clear those labels."
        )
    dealt = groups.sample(fraction=1, shuffle=True, seed=0).sort("label", maintain_order=True)
    folds = table["group"].replace_strict(dealt["group"], np.arange(len(dealt)) % FOLDS)
    return folds.to_numpy()


def _examples(posts: pl.DataFrame, label: str) -> pl.DataFrame:
    labels = labels_in(posts, label)
    if labels.name in (*POST_COLUMNS, "skipped"):
        raise HubbubError(f"Hubbub uses the column '{label}' itself. Rename it to train on it.")
    examples = posts.select("text", labels).drop_nulls()
    examples = examples.filter(pl.col("text").str.strip_chars() != "")
    classes = examples[labels.name].unique().sort()
    if len(classes) == 1:
        raise HubbubError(
            f"'{label}' has only one class, '{classes[0]}'. Add posts of at least one more."
        )
    if len(examples) < MIN_POSTS:
        raise HubbubError(
            f"Too few rows: {len(examples)} have a text and a label, and training needs "
            f"{MIN_POSTS}. A few hundred work far better."
        )
    if len(examples) > MAX_POSTS:
        raise HubbubError(
            f"{len(examples):,} rows have a label, and the limit is {MAX_POSTS:,}. "
            "Train on a sample of them."
        )
    return examples.cast({labels.name: pl.Enum(classes)})


def _verdict(ours: pl.Series, theirs: pl.Series) -> str:
    """McNemar's test on the posts that only one of the two models got right."""
    wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
    figures = f"accuracy {ours.mean():.3f} against {theirs.mean():.3f} on the same posts"
    if wins == losses or binomtest(wins, wins + losses).pvalue > 0.05:
        return f"It does not clearly beat the shipped model: {figures} is within noise."
    return f"It {'beats' if wins > losses else 'is worse than'} the shipped model: {figures}."
