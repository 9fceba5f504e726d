"""What is known about threads when the user has no past ones. `recipes/priors.py` rebuilds it."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from hubbub.analyses.forecast.crowd import Crowd
from hubbub.analyses.forecast.pooled import Priors
from hubbub.analyses.noise import Floats

FILE = Path(__file__).with_name("priors.json")


def priors() -> Priors:
    known = _read()
    crowd = Crowd.usual(known["mean"], known["within"])
    return Priors(crowd, known["arrivals"], known["pulls"], *map(float, known["band"]))


def curves(periods: int) -> Floats:
    """Typical threads by curves by periods, stretched to this many."""
    typical = _read()["curves"]
    nearest = np.arange(periods) * typical.shape[2] // periods
    return typical[..., nearest]


def as_text(learned: Priors, typical: Floats) -> str:
    arrays = {
        "mean": learned.crowd.mean,
        "within": learned.crowd.within,
        "arrivals": learned.arrivals,
        "pulls": learned.pulls,
        "band": np.array([learned.wander, learned.reach]),
        "curves": typical.round(3),
    }
    lines = (f'"{name}": {json.dumps(array.round(7).tolist())}' for name, array in arrays.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def _read() -> dict[str, Floats]:
    return {name: np.array(values) for name, values in json.loads(FILE.read_bytes()).items()}
