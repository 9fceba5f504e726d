"""From a user's posts to examples: where the labels come from, and which posts are left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.models import Labeller
from hubbub.models.cleaning import HANDLE, LINK
from hubbub.models.cues import METADATA
from hubbub.models.language import ENGLISH
from hubbub.posts import POST_COLUMNS, is_repost
from hubbub.training.distant import distant_label, without_faces
from hubbub.training.examples import Examples, duplicate_key

MAX_CLASSES = 500
MIN_POSTS, MAX_POSTS = 20, 200_000
MIN_POSTS_OF_A_CLASS = 3

LeftOut = dict[str, int]  # How many posts, by cause.


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The labels are in the column `label`, or else `distant`: read from emoticons and emoji.

    `blank` is the class of posts with no label. `filter` applies the fact and opinion paper's.
    """

    label: str | None = None
    distant: bool = False
    blank: str | None = None
    ignore: Sequence[str] | None = None
    lang: str | None = None
    filter: bool = False

    def __post_init__(self) -> None:
        if self.distant == (self.label is not None):
            raise HubbubError(
                "Give either --label COL, the column of your labels, or --distant, which takes "
                "labels from emoticons and emoji."
            )

    def texts(self, posts: pl.DataFrame) -> pl.Series:
        """The texts as a model may see them."""
        return posts.select(without_faces(pl.col("text")) if self.distant else "text").to_series()

    def labelled(
        self, posts: pl.DataFrame, *others: pl.Series
    ) -> tuple[pl.DataFrame, pl.Series, LeftOut]:
        """The wanted posts with any `others` columns, their labels, and a count of the rest."""
        if self.label is None:
            labels = posts.select(sentiment=distant_label(pl.col("text"))).to_series()
        else:
            labels = labels_in(posts, self.label).replace(None, self.blank)
        table = posts.select(
            self.texts(posts),
            *(name for name in METADATA if name in posts.columns),
            *others,
            label=labels,
            is_repost=is_repost(),
        )
        left_out = {}
        for cause, wanted in self._tests():
            kept = table.filter(wanted)
            left_out[cause], table = len(table) - len(kept), kept
        labels = spellings.standardise(table["label"]).alias(labels.name)
        return table.drop("label", "is_repost"), labels, left_out

    def examples(self, posts: pl.DataFrame) -> tuple[Examples, LeftOut]:
        posts, labels, left_out = self.labelled(posts)
        if labels.name in (*POST_COLUMNS, "skipped"):
            raise HubbubError(f"Hubbub uses the column '{labels.name}' itself. Rename it to train.")
        usable = labels.is_not_null() & (posts["text"].str.strip_chars().fill_null("") != "")
        left_out["with no text or no label"] = int((~usable).sum())
        posts, labels = posts.filter(usable), labels.filter(usable)
        _check_size(labels, left_out)
        examples = Examples(
            posts.with_columns(group=duplicate_key(pl.col("text"))),
            labels.cast(pl.Enum(labels.unique().sort())),
        )
        _check_classes(examples)
        return examples, left_out

    def _tests(self) -> Iterator[tuple[str, pl.Expr]]:
        """What a post must pass, by the cause under which it is otherwise left out."""
        text, label = pl.col("text"), pl.col("label")
        if self.ignore:
            ignored = list(self.ignore)
            yield (
                "ignored",
                label.map_batches(lambda c: spellings.respell(c, ignored), pl.String).is_null(),
            )
        if self.distant:
            yield "with no happy or sad face, or with both", label.is_not_null()
            yield "that are reposts", ~pl.col("is_repost")
        if code := self.lang or (ENGLISH if self.filter else None):
            yield (
                f"not in the language {code}",
                text.map_batches(_language, pl.String) == code.lower(),
            )
        if self.filter:
            words = text.str.replace_all(f"{LINK}|{HANDLE}", " ").str.count_matches(r"\w\S*")
            yield "of under three words, or just a link", words >= 3
        if self.distant or self.filter:
            yield "that are duplicates", duplicate_key(text).is_first_distinct()
        if self.distant:  # Nobody chose these posts, so a sample of them serves.
            yield f"beyond a sample of {MAX_POSTS:,}", pl.row_index().shuffle(0) < MAX_POSTS


def labels_in(posts: pl.DataFrame, name: str, option: str = "--label") -> pl.Series:
    """A column as classes, each spelled one way."""
    labels = spellings.standardise(spellings.column(posts, name, option))
    if labels.null_count() == len(labels):
        raise HubbubError(f"The column '{name}' is empty. Give {option} a column of labels.")
    if (count := labels.drop_nulls().n_unique()) > MAX_CLASSES:
        raise HubbubError(
            f"'{name}' has {count:,} different values, and the limit is {MAX_CLASSES} classes. "
            f"Give {option} a column of labels."
        )
    return labels


def _language(texts: pl.Series) -> pl.Series:
    return Labeller("fast")(texts.to_frame("text"))["lang"]


def _check_size(labels: pl.Series, left_out: LeftOut) -> None:
    if labels.n_unique() == 1:
        raise HubbubError(
            f"'{labels.name}' has only one class, '{labels[0]}'. Add posts of at least one more."
        )
    if len(labels) < MIN_POSTS:
        causes = "".join(f" Left out: {n:,} {cause}." for cause, n in left_out.items() if n)
        raise HubbubError(
            f"Too few rows: {len(labels)} have a text and a label, and training needs "
            f"{MIN_POSTS}. A few hundred work far better.{causes}"
        )
    if len(labels) > MAX_POSTS:
        raise HubbubError(
            f"{len(labels):,} rows have a label, and the limit is {MAX_POSTS:,}. "
            "Train on a sample of them."
        )


def _check_classes(examples: Examples) -> None:
    sizes = examples.groups.group_by("label").len()
    common = sizes.filter(pl.col("len") >= MIN_POSTS_OF_A_CLASS)["label"].to_list()
    if len(rare := examples.labels.filter(~examples.labels.is_in(common)).cast(pl.String)):
        raise HubbubError(
            f"Too few different posts of {spellings.listing(rare)} in '{rare.name}': each class "
            f"needs {MIN_POSTS_OF_A_CLASS}. Add more, correct those labels, or --ignore them."
        )
