"""Sources of posts, as users name them."""

from collections.abc import Callable

from hubbub.errors import HubbubError
from hubbub.live.feeds.bluesky import Bluesky
from hubbub.live.feeds.facebook import FacebookPage, FacebookPost
from hubbub.live.feeds.feed import Feed, Setup
from hubbub.live.feeds.files import Files
from hubbub.live.feeds.mastodon import Mastodon
from hubbub.live.feeds.pipe import StandardInput
from hubbub.live.feeds.replay import Replay
from hubbub.live.feeds.x import X
from hubbub.live.feeds.youtube import YouTube

__all__ = ["API", "KINDS", "Feed", "Setup", "feed_for"]

API = "api"  # No feed: its posts are handed to the server.
KINDS: dict[str, Callable[[str, str, Setup], Feed]] = {
    "bluesky": Bluesky,
    "mastodon": Mastodon,
    "facebook": FacebookPost,
    "facebook-page": FacebookPage,
    "x": X,
    "youtube": YouTube,
    "file": Files,
    "replay": Replay,
}


def feed_for(name: str, setup: Setup) -> Feed:
    """The feed for `KIND:TARGET`, a path or `-`. Whatever it lacks is refused here, up front."""
    if name in ("-", "stdin"):
        return StandardInput("stdin", "-", setup)
    kind, colon, target = name.partition(":")
    if colon and kind in KINDS:
        if not target.strip():
            raise HubbubError(f"{name} says nothing after the colon. Say what to follow there.")
        return KINDS[kind](name, target.strip(), setup)
    try:
        return Files(name, name, setup)
    except HubbubError:
        if kind.replace("-", "").isalpha() and len(kind) > 1:
            kinds = ", ".join(f"{kind}:" for kind in KINDS)
            raise HubbubError(
                f"{name} is no file or source. A source starts with {kinds}"
            ) from None
        raise
