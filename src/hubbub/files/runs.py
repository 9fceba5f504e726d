"""Measure off the runs of well-formed rows in a block of CSV, without a step for each cell.

Such a row has the header's number of cells and a line end. Each cell is either quoted whole, with
any quote inside it doubled, or free of quotes and line ends.
"""

import numpy as np
from numpy.typing import NDArray

_QUOTE, _RETURN, _NEWLINE, _SPACE = b'"\r\n '

Places = NDArray[np.intp]


class Runs:
    def __init__(self, block: bytes, separator: bytes, *, width: int) -> None:
        self._data = np.frombuffer(block, np.uint8)
        self._separator, self._width = ord(separator), width
        self._quotes = np.flatnonzero(self._data == _QUOTE)
        self._stops: dict[int, Places] = {}

    def end(self, start: int) -> int:
        """Where the run ends that begins with the row at `start`."""
        # After a stray quote, those that seemed to close cells open them. So there are two views.
        strays = int(self._quotes.searchsorted(start)) % 2
        if strays not in self._stops:
            self._stops[strays] = self._flawed_rows(strays)
        stops = self._stops[strays]
        return int(stops[stops.searchsorted(start)])

    def _flawed_rows(self, strays: int) -> Places:
        """The start of each row that is not well formed, and last of what follows the rows."""
        data, quotes = self._data, self._quotes
        lengths = np.diff(quotes, prepend=0, append=len(data))
        is_bare = (np.arange(len(lengths)) % 2 == strays).repeat(lengths)
        cell_ends = np.flatnonzero(((data == self._separator) | (data == _NEWLINE)) & is_bare)
        last_cells = np.flatnonzero(data[cell_ends] == _NEWLINE)
        starts = np.append(0, cell_ends[last_cells] + 1)

        is_flawed = np.append(np.diff(last_cells, prepend=-1) != self._width, True)
        if self._width == 1 and len(last_cells):  # Or else a blank line has too few cells.
            is_flawed[:-1] |= np.maximum.reduceat(data[: starts[-1]], starts[:-1]) <= _SPACE

        edges = [self._separator, _NEWLINE, _QUOTE]
        misplaced = (
            self._unless_beside(quotes[strays::2], -1, edges),
            self._unless_beside(quotes[1 - strays :: 2], 1, [*edges, _RETURN]),
            self._unless_beside(np.flatnonzero((data == _RETURN) & is_bare), 1, [_NEWLINE]),
        )
        is_flawed[starts.searchsorted(np.concatenate(misplaced), "right") - 1] = True
        return starts.compress(is_flawed)

    def _unless_beside(self, places: Places, step: int, allowed: list[int]) -> Places:
        return places[~np.isin(self._data.take(places + step, mode="clip"), allowed)]
