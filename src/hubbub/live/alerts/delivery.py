"""Messages wait in the store until Apprise has delivered them."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from hubbub.errors import HubbubError
from hubbub.live.store import Store, announce

if TYPE_CHECKING:
    from apprise import Apprise

_LONGEST_WAIT_SECONDS = 900
_MOST_ATTEMPTS = 700  # About a week's.
_DUE = """SELECT incident, destination, title, body, attempts FROM outbox
    WHERE due <= ? OR ? ORDER BY incident"""
_THIS = "WHERE incident = ? AND destination = ?"
_POSTPONE = f"UPDATE outbox SET attempts = attempts + 1, due = ? {_THIS}"


class Courier:
    """`addresses` are Apprise's, and may name variables of the environment, as in $SLACK."""

    def __init__(self, addresses: Iterable[str], say: Callable[[str], Any]) -> None:
        given = map(os.path.expandvars, addresses)
        self.destinations = {_digest(to): _channel(to, at) for at, to in enumerate(given, 1)}
        self._say = say

    def deliver(self, store: Store, *, at_once: bool = False) -> None:
        """Try each message that is due, or `at_once` every one, in order."""
        failing = set[str]()
        for incident, to, title, body, attempts in store.rows(_DUE, time.time(), at_once):
            channel = None if to in failing else self.destinations.get(to)
            is_sent = channel is not None and _send(channel, title, body)
            with store.writing() as db:
                if is_sent or attempts >= _MOST_ATTEMPTS:
                    db.execute(f"DELETE FROM outbox {_THIS}", (incident, to))
                    announce(db)
                else:
                    due = time.time() + min(2**attempts, _LONGEST_WAIT_SECONDS)
                    db.execute(_POSTPONE, (due, incident, to))
            if not (is_sent or attempts or to in failing):
                self._say("An alert could not be delivered. It is kept, and will be tried again.")
            if not is_sent:
                failing.add(to)


def undelivered(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM outbox"))


def _send(channel: "Apprise", title: str, body: str) -> bool:
    return bool(channel.notify(body, title, notify_type="warning", body_format="text"))


def _channel(address: str, position: int) -> "Apprise":
    from apprise import Apprise

    logging.getLogger("apprise").propagate = False  # Its warnings quote addresses.
    channel = Apprise()
    if not channel.add(address):
        raise HubbubError(
            f"Address {position} of those to notify is not one that Apprise knows. Give one such "
            "as slack://…, mailtos://… or, for a webhook, jsons://HOST/PATH."
        )
    return channel


def _digest(address: str) -> str:
    """Slow to compute, since an address can hold a password that might be guessed."""
    return hashlib.scrypt(address.encode(), salt=b"hubbub", n=2**14, r=8, p=1, dklen=8).hex()
