"""What `train` and `evaluate` share: where the labels come from, and what methods may use."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hubbub.cli.options import Inputs

if TYPE_CHECKING:
    import polars as pl

    from hubbub.training.methods import Materials
    from hubbub.training.selection import Selection

Outlets = Annotated[
    Path | None, Option(metavar="FILE", help="Your own list of news outlets, one a line.")
]
Slang = Annotated[Path | None, Option(metavar="FILE", help="Your own list of slang, one a line.")]


@dataclass(frozen=True, kw_only=True)
class Labels:
    """The options of `training.selection.Selection`."""

    label: Annotated[str | None, Option(metavar="COL", help="The column of your labels.")] = None
    distant: Annotated[
        bool, Option("--distant", help="Take sentiment labels from emoticons and emoji instead.")
    ] = False
    blank: Annotated[
        str | None, Option(metavar="LABEL", help="The class of posts whose label is empty.")
    ] = None
    ignore: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Leave out posts with this label.")
    ] = None
    lang: Annotated[
        str | None, Option(metavar="CODE", help="Keep only posts in this language, such as es.")
    ] = None
    filter: Annotated[
        bool, Option("--filter", help="Keep only distinct English posts of three words or more.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class Supplies:
    """The files that some methods use besides the labelled posts."""

    unlabelled: Annotated[
        Path | None, Option(metavar="INPUT", help="More posts, for cnn and hierarchical.")
    ] = None
    facts: Annotated[
        Path | None, Option(metavar="INPUT", help="Factual posts, for hierarchical.")
    ] = None
    lexicon: Annotated[
        list[str] | None,
        Option(metavar="FILE[=WEIGHT]", help="A list of word and polarity. Repeat for more."),
    ] = None
    outlets: Outlets = None
    slang: Slang = None

    def paths(self) -> list[Path]:
        from hubbub.lists import with_weight

        lexicons = (with_weight(typed)[0] for typed in self.lexicon or ())
        return list(
            filter(None, [self.unlabelled, self.facts, self.outlets, self.slang, *lexicons])
        )

    def read(self, own: "pl.Series") -> "Materials":
        from hubbub import learn

        return learn.materials(own, **asdict(self))


def load(
    inputs: Inputs, labels: Labels, *columns: str | None
) -> tuple["pl.DataFrame", "Selection"]:
    from hubbub.cli import inputs as sources
    from hubbub.models import Labeller
    from hubbub.training.selection import Selection

    selection = Selection(**asdict(labels))
    keep = [*(inputs.keep or ()), *filter(None, [labels.label, *columns])]
    posts, _ = sources.load(replace(inputs, keep=keep, kind=None))
    if inputs.kind:  # Labelled apart, since the user's own labels may have the same names as ours.
        posts = posts.filter(Labeller()(posts.select("text"))["kind"] == inputs.kind)
    return posts, selection


def tell_left_out(left_out: Mapping[str, int]) -> None:
    from hubbub.cli.console import say

    for cause, count in left_out.items():
        if count:
            say(f"Left out {count:,} posts {cause}.")
