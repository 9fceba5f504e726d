"""How well two sets of labels agree, with 95% intervals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from hubbub.intervals import proportion

Numbers = NDArray[np.float64]

OVERALL = "overall"
_SCHEMA = pl.Schema(
    {
        "class": pl.String,
        "measure": pl.String,
        "value": pl.Float64,
        "low": pl.Float64,
        "high": pl.Float64,
    }
)


@dataclass(frozen=True)
class Scores:
    """A confusion matrix, with true classes as rows, and all that follows from it."""

    classes: list[str]
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, truth: pl.Series, predicted: pl.Series) -> Self:
        classes = pl.concat([truth, predicted]).unique().sort().to_list()
        counts = np.zeros((len(classes), len(classes)), np.int64)
        cells = [labels.cast(pl.Enum(classes)).to_physical() for labels in (truth, predicted)]
        np.add.at(counts, tuple(cell.to_numpy() for cell in cells), 1)
        return cls(classes, counts)

    def per_class(self) -> dict[str, Numbers]:
        """For each measure, rows of value, low and high, with a column for each class."""
        right, true, predicted = self.counts.diagonal(), self.counts.sum(1), self.counts.sum(0)
        overlap = proportion(right, true + predicted - right)  # F1 is a function of this.
        return {
            "precision": proportion(right, predicted),
            "recall": proportion(right, true),
            "f1": 2 * overlap / (1 + overlap),
        }

    def overall(self) -> dict[str, Numbers]:
        """For each measure, its value, low and high. Macro means are over the true classes."""
        total = self.counts.sum()
        true, predicted = self.counts.sum(1) / total, self.counts.sum(0) / total
        accuracy, chance = proportion(self.counts.trace(), total), true @ predicted
        kappa = ((accuracy - chance) / (1 - chance)).clip(-1) if chance < 1 else np.full(3, np.nan)
        macro = {
            f"macro_{name}": _mean(rows[:, true > 0]) for name, rows in self.per_class().items()
        }
        shares = {
            measure.__name__: np.array([measure(true, predicted), np.nan, np.nan])
            for measure in (share_error, sphere_distance)
        }
        guessing = np.array([true @ true, np.nan, np.nan])  # At random, by the true shares.
        return {"accuracy": accuracy, "chance": guessing, **macro, "kappa": kappa, **shares}

    def table(self) -> pl.DataFrame:
        """Every figure as a row; the confusion matrix as the measures `labelled CLASS`."""
        rows = [(OVERALL, name, *figures) for name, figures in self.overall().items()]
        per_class = self.per_class()
        for index, name in enumerate(self.classes):
            rows += [(name, measure, *per_class[measure][:, index]) for measure in per_class]
            counts = {"posts": self.counts[index].sum()} | {
                f"labelled {other}": count
                for other, count in zip(self.classes, self.counts[index], strict=True)
            }
            rows += [(name, measure, float(count), None, None) for measure, count in counts.items()]
        return pl.DataFrame(rows, _SCHEMA, orient="row").fill_nan(None)


def share_error(true: ArrayLike, estimated: ArrayLike) -> float:
    """The mean absolute difference between two sets of shares."""
    return float(np.abs(np.subtract(true, estimated)).mean())


def sphere_distance(true: ArrayLike, estimated: ArrayLike) -> float:
    """The arc between two sets of shares, whose square roots are points on the unit sphere."""
    return float(np.arccos(min(np.sqrt(np.multiply(true, estimated)).sum(), 1)))


def _mean(figures: Numbers) -> Numbers:
    """The mean over classes, whose independent errors add as squares."""
    value = figures[0].mean()
    below, above = np.linalg.norm(figures[1:] - figures[0], axis=1) / figures.shape[1]
    return np.array([value, value - below, value + above])
