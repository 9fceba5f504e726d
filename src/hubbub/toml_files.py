"""Read the TOML files that users write."""

import tomllib
from pathlib import Path
from typing import Any

from hubbub.errors import HubbubError

MOST_BYTES = 1_000_000


def read_toml(path: Path, *, advice: str = "Correct it.") -> dict[str, Any]:
    with path.expanduser().open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise HubbubError(f"{path} is over 1 MB, which is the limit. Is it the right file?")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HubbubError(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HubbubError(f"{path} is not valid TOML: {error}. {advice}") from None
