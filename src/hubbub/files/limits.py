"""The limits on input. All are far above real use, and keep a hostile file from using up memory."""

from hubbub.errors import HubbubError

RECORD_BYTES = 64 << 20
COLUMNS = 5_000
INFLATION = 250  # Real posts pack 3 to 30 times.
INFLATION_GRACE_BYTES = 128 << 20  # Up to this size a file may pack as well as it likes.


class NoPostsError(HubbubError):
    """A file that holds no posts. Among the files of a folder or a zip it is passed over."""


def check_record(size: int, place: str) -> None:
    if size > RECORD_BYTES:
        raise HubbubError(
            f"The record at {place} is over the limit of {RECORD_BYTES >> 20} MB. "
            "Save the file with one post a line or row."
        )


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise NoPostsError(
            f"It has over {COLUMNS:,} columns, which is the limit. Save it with one post a row."
        )


def check_inflation(*, packed: int, unpacked: int) -> None:
    if unpacked > max(INFLATION_GRACE_BYTES, INFLATION * packed):
        raise HubbubError(
            f"It unpacks to over {INFLATION} times its size, which is the limit. "
            "If you trust it, unpack it yourself and give the result."
        )


def too_deep(place: str) -> HubbubError:
    return HubbubError(
        f"The JSON at {place} is nested deeper than the limit of about 1,000 levels. "
        "Remove that record."
    )
