import json

import polars as pl
import pytest

from recipes import pools
from recipes.corpus import READINGS, WRITTEN, Corpus
from recipes.credits import CREDITS


def test_every_set_is_credited():
    assert {*READINGS, *pools.FOR_TEACHER} <= set(CREDITS)


@pytest.mark.parametrize("name", [name for name in CREDITS if CREDITS[name].non_commercial])
def test_the_commercial_switch_leaves_a_set_out(shared, name):
    assert not Corpus(shared / "data").rows(name).is_empty()
    assert Corpus(shared / "data", commercial=True).rows(name).is_empty()


def test_no_written_post_is_a_hard_case(shared):
    lines = (shared / "hard_cases.jsonl").read_text(encoding="utf-8").splitlines()
    hard = [json.loads(line)["text"].lower() for line in lines]
    assert (
        not Corpus(shared)
        .rows(WRITTEN)
        .filter(pl.col("text").str.to_lowercase().is_in(hard))
        .height
    )
