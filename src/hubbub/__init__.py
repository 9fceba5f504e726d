"""Social listening on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hubbub.errors import HubbubError

if TYPE_CHECKING:
    from hubbub.analyse import compare, report, sample, shares, spikes, themes
    from hubbub.api import explain, label
    from hubbub.files import write
    from hubbub.learn import evaluate, train
    from hubbub.live.reading import read
    from hubbub.look_ahead import forecast, risk
    from hubbub.web.notebook import chart

__all__ = [
    "HubbubError",
    "chart",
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
    "hubbub.api": ("explain", "label"),
    "hubbub.learn": ("evaluate", "train"),
    "hubbub.files": ("write",),
    "hubbub.live.reading": ("read",),
    "hubbub.look_ahead": ("forecast", "risk"),
    "hubbub.web.notebook": ("chart",),
}


def __getattr__(name: str) -> Any:
    if name == "spark":
        return import_module("hubbub.spark")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'hubbub' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
