"""Files to posts, and tables to files."""

from hubbub.files.account import Account
from hubbub.files.options import ReadOptions
from hubbub.files.reader import Reader, as_posts, read
from hubbub.files.writer import atomic, check_destination, table_format, write

__all__ = [
    "Account",
    "ReadOptions",
    "Reader",
    "as_posts",
    "atomic",
    "check_destination",
    "read",
    "table_format",
    "write",
]
