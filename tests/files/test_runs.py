import re

from hypothesis import given
from hypothesis import strategies as st

from hubbub.files.runs import Runs

CELL = rb'(?:"(?:[^"]|"")*+"|[^"\r\n,]*+)'
pieces = st.sampled_from([b"a", b" ", b",", b'"', b"\r", b"\n", b"\r\n", b'"a,\n"""', b"a,b\n"])


@given(st.lists(pieces, max_size=30).map(b"".join), st.integers(1, 3))
def test_runs_follow_the_grammar_from_every_line(block, width):
    rows = re.compile(rb"(?:(?![ \r]*\n)%s\r?\n)*+" % b",".join([CELL] * width))
    runs = Runs(block, b",", width=width)
    for start in [0, *(line_end.end() for line_end in re.finditer(b"\n", block))]:
        assert runs.end(start) == rows.match(block, start).end()
