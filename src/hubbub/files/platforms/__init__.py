"""Each platform's records, mapped once for files and for live feeds."""

from collections.abc import Sequence
from typing import Any

from hubbub.files.platforms import bluesky, facebook, mastodon, reddit, twitter, youtube
from hubbub.files.platforms.platform import Platform

PLATFORMS = (
    twitter.ZEESCHUIMER,
    twitter.SNSCRAPE,
    twitter.V1,
    twitter.V2,
    reddit.API,
    reddit.DUMP,
    youtube.API,
    youtube.YT_DLP,
    mastodon.STATUSES,
    bluesky.POSTS,
    facebook.GRAPH,
)


def recognise(values: Sequence[Any]) -> Platform | None:
    """The platform of the first of these JSON values that any platform knows."""
    return next((p for value in values for p in PLATFORMS if p.recognises(value)), None)
