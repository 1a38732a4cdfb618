"""The columns of a table that is too large to keep, computed a block at a time.

Exact cells grow with t, so a whole table grows with t², while a block of it does not.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from typing import TypeAlias

from hmm_exact.algorithms.weights import Column

Advance: TypeAlias = Callable[[Column, Column], Column]
Leap: TypeAlias = Callable[[int], Column]

_BLOCK = 24


class Blocks:
    """`first`, and the column that `advance` makes from it with each emission in turn.

    A block starts from a column that `leap` finds directly, or else that was saved on the way.
    """

    def __init__(
        self, first: Column, advance: Advance, emissions: Sequence[Column], leap: Leap | None
    ) -> None:
        self._advance, self._emissions, self._leap = advance, emissions, leap
        self._starts = {0: first}
        self._block = lru_cache(maxsize=2)(self._compute)

    def __getitem__(self, position: int) -> Column:
        block, offset = divmod(position, _BLOCK)
        return self._block(block)[offset]

    def _compute(self, block: int) -> list[Column]:
        columns = list(accumulate(self._of(block), self._advance, initial=self._start(block)))
        if self._leap:
            self._starts = {0: self._starts[0]}
        self._starts[block + 1] = columns[-1]
        return columns

    def _start(self, block: int) -> Column:
        if self._leap and block not in self._starts:
            return self._leap(block * _BLOCK)
        for earlier in range(max(self._starts), block):
            start = self._starts[earlier]
            self._starts[earlier + 1] = reduce(self._advance, self._of(earlier), start)
        return self._starts[block]

    def _of(self, block: int) -> Sequence[Column]:
        return self._emissions[block * _BLOCK : (block + 1) * _BLOCK]
