"""The one error that users are meant to see."""

from importlib.util import find_spec


class HubbubError(ValueError):
    """A job that cannot be done. The message says what was found and what to do next."""


def how_to_install(extra: str, job: str) -> str:
    return f'{job} needs an extra. Install it with: pip install "hubbub[{extra}]"'


def require(*modules: str, extra: str, job: str) -> None:
    """Refuse a job before it starts if any of the modules that an extra brings is missing."""
    if not all(map(find_spec, modules)):
        raise HubbubError(how_to_install(extra, job))
