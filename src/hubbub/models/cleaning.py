"""What a transformer sees of a post."""

import polars as pl

from hubbub.posts import ENTITIES

LINK = r"(?i)(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S*"
HANDLE = r"\B@\w+(?:[.@]\w+)*"

_SPELLINGS = {
    **ENTITIES,
    **dict.fromkeys("’‘`´ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    # Variation selectors, joiners and skin tones restyle an emoji without changing its meaning.
    **dict.fromkeys("\ufe0e\ufe0f\u200d🏻🏼🏽🏾🏿", ""),
}


def clean(text: pl.Expr) -> pl.Expr:
    """Put placeholders for handles and links, and spell the rest one way."""
    return (
        text.str.normalize("NFKC")
        .str.replace_many(_SPELLINGS)
        .str.replace_all(LINK, "http")
        .str.replace_all(HANDLE, "@user")
        .str.replace_all(r"@user(?:\s+@user)+", "@user")
        .str.replace_all(r"(\p{Ll}{2})(\p{Lu})", "$1 $2")  # #WorstAirlineEver
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
    )
