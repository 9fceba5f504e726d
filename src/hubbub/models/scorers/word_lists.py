"""Scorers that look words up in a list."""

import numpy as np
import polars as pl

from hubbub.models.pieces import Floats
from hubbub.models.scorers.scorer import Scorer
from hubbub.models.scorers.words import flat

_WORD = pl.col("word")
_SCORE = pl.col("score")
_NEGATIONS = "no never not little cannot nor cant dont didnt doesnt isnt wasnt wont"


class AverageScore(Scorer, frozen=True, tag="average-score"):
    """Negative below `low`, and positive above `high`."""

    lexicon: dict[str, float]
    low: float = 0
    high: float = 0

    def averages(self, prepared: pl.DataFrame) -> Floats:
        signed = _scored(prepared, self.lexicon).with_columns(_SCORE * _negation())
        return _per_post(prepared, signed, _SCORE.mean())

    def logits(self, prepared: pl.DataFrame) -> Floats:
        average = self.averages(prepared)
        return np.column_stack([self.low - average, np.zeros_like(average), average - self.high])


class AnyClue(Scorer, frozen=True, tag="any-clue"):
    """An opinion if any word is in the list."""

    lexicon: dict[str, float]

    def logits(self, prepared: pl.DataFrame) -> Floats:
        return _opinion_if(_per_post(prepared, _scored(prepared, self.lexicon), pl.len()))


class NetScore(Scorer, frozen=True, tag="net-score"):
    """An opinion unless the strongest positive word and the strongest negative one cancel."""

    lexicon: dict[str, float]

    def logits(self, prepared: pl.DataFrame) -> Floats:
        net = _SCORE.max().clip(lower_bound=0) + _SCORE.min().clip(upper_bound=0)
        return _opinion_if(_per_post(prepared, _scored(prepared, self.lexicon), net))


def _negation() -> pl.Expr:
    """-1 for a word that an odd number of the three rules negate, and 1 for any other."""

    def run(ending: str) -> pl.Expr:
        starts = _WORD.is_in(list(ending)) | (pl.col("post") != pl.col("post").shift())
        return starts.fill_null(True).cum_sum()

    sentence, clause = run(".!?"), run(".!?,;:")
    denies = _WORD.is_in(_NEGATIONS.split()) | _WORD.str.ends_with("n't")
    concedes = _WORD.is_in(["although", "though"]) | (_WORD == "if") & (_WORD.shift() == "even")
    turns = _WORD.is_in(["but", "however"])
    rules = (
        (denies.cum_sum() - denies).over(sentence),  # From "not" to the end of the sentence.
        concedes.fill_null(False).cum_sum().over(clause),  # From "although" to the next mark.
        turns.cum_sum(reverse=True).over(sentence),  # From the start of the sentence to "but".
    )
    return 1 - 2 * (pl.sum_horizontal(rule > 0 for rule in rules) % 2).cast(pl.Int8)


def _scored(prepared: pl.DataFrame, lexicon: dict[str, float]) -> pl.DataFrame:
    score = _WORD.replace_strict(lexicon, default=None, return_dtype=pl.Float32)
    return flat(prepared["words"]).with_columns(score=score)


def _per_post(prepared: pl.DataFrame, scored: pl.DataFrame, summary: pl.Expr) -> Floats:
    """A summary of each post's listed words, and 0 if it has none."""
    posts, values = scored.drop_nulls("score").group_by("post").agg(summary)
    result = np.zeros(len(prepared), np.float32)
    result[posts.to_numpy()] = values.to_numpy()
    return result


def _opinion_if(values: Floats) -> Floats:
    return np.column_stack([values == 0, values != 0]).astype(np.float32)
