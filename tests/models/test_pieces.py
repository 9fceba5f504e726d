import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from hubbub.models.pieces import PIECE_BYTES, TEXT_BYTES, Pieces

long_texts = st.builds(str.__mul__, st.text(max_size=20), st.integers(0, 150))


@given(st.lists(st.none() | long_texts, max_size=6))
def test_pieces_are_short_and_join_up_to_their_texts(texts):
    pieces = Pieces.of(pl.Series(texts, dtype=pl.String))
    parts = np.split(pieces.texts().to_numpy(), pieces.firsts)[1:]
    assert ["".join(part) for part in parts] == [text or "" for text in texts]
    assert all(end - start <= PIECE_BYTES for start, end in pieces.bounds)


def test_a_piece_ends_with_a_sentence_where_it_can():
    first = "word " * 60 + "end."
    assert Pieces.of(pl.Series([first + " more" * 60])).texts()[0] == first


def test_of_a_huge_text_both_ends_are_read():
    read = "".join(Pieces.of(pl.Series(["START " + "é " * 500_000 + "END"])).texts())
    assert read.startswith("START")
    assert read.endswith("END")
    assert len(read.encode()) <= TEXT_BYTES + PIECE_BYTES
