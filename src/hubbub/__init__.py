"""Social listening on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hubbub.errors import HubbubError

if TYPE_CHECKING:
    from hubbub.analyse import compare, report, sample, shares, spikes, themes
    from hubbub.api import evaluate, explain, label, train
    from hubbub.files import read, write
    from hubbub.look_ahead import forecast, risk

__all__ = [
    "HubbubError",
    "compare",
    "evaluate",
    "explain",
    "forecast",
    "label",
    "read",
    "report",
    "risk",
    "sample",
    "shares",
    "spikes",
    "themes",
    "train",
    "write",
]

# Imported on first use, so that `hubbub --help` does not wait for Polars.
_HOMES = {
    "hubbub.analyse": ("compare", "report", "sample", "shares", "spikes", "themes"),
    "hubbub.api": ("evaluate", "explain", "label", "train"),
    "hubbub.files": ("read", "write"),
    "hubbub.look_ahead": ("forecast", "risk"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'hubbub' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
