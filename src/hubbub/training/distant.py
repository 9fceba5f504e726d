"""Distant supervision: a post's emoticons and emoji stand in for a label."""

import polars as pl

from hubbub.models.cleaning import LINK
from hubbub.models.scorers.words import HAPPY_FACE, SAD_FACE
from hubbub.posts import ENTITIES

# Not 😂 or 😭, which go with either feeling.
_HAPPY = rf"{HAPPY_FACE}|\^_?\^|<3\b|[😀😃😄😁😊☺😍🥰😘🤩🤗😇😋🥳❤♥💕💖💗💙💚💛💜👍🎉]"
_SAD = rf"{SAD_FACE}|</3\b|[☹🙁😞😔😟😢😥😣😖😫😒😠😡🤬😤🤢🤮💔👎]"
_STYLES = "[\ufe0f🏻🏼🏽🏾🏿]"


def distant_label(text: pl.Expr) -> pl.Expr:
    """Null for a post with no faces, or with both kinds."""
    plain = _unescaped(text).str.replace_all(LINK, " ")
    happy, sad = plain.str.contains(_HAPPY), plain.str.contains(_SAD)
    return (
        pl.when(happy & ~sad).then(pl.lit("positive")).when(sad & ~happy).then(pl.lit("negative"))
    )


def without_faces(text: pl.Expr) -> pl.Expr:
    """A model that saw them would learn nothing else."""
    return _unescaped(text).str.replace_all(f"{_HAPPY}|{_SAD}|{_STYLES}", " ").str.strip_chars()


def _unescaped(text: pl.Expr) -> pl.Expr:
    """Or else "&lt;3" would be missed, and "&quot;)" would pass for a wink."""
    return text.str.replace_many(ENTITIES)
