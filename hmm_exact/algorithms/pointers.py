"""Following Viterbi's pointers back through columns of numbers."""

from collections import Counter
from collections.abc import Iterable
from operator import mul
from typing import Any

from hmm_exact.algorithms.columns import Blocks
from hmm_exact.algorithms.recurrence import ways_in
from hmm_exact.algorithms.weights import Column, Scaled
from hmm_exact.numbers.arithmetic import leaders

BEGIN = -1
"""Where the pointer of a path's first cell leads."""


class Pointers:
    """States are positions here, and `columns[0]` is the column of t = 1."""

    def __init__(self, w: Scaled, columns: list[Column] | Blocks, before: Column) -> None:
        self.w, self.columns, self.before = w, columns, before

    def candidates(self, k: int, t: int) -> tuple[list[Any], tuple[int, ...]]:
        """What state k can get from the cells of column t, and from which states."""
        pick, weights, sources = self.w.into[k]
        if t:
            return [*map(mul, weights, pick(self.columns[t - 1]))], sources
        silent = (i for i in sources if self.w.is_silent[i])
        return ways_in(self.w, k, self.before), (*silent, BEGIN)

    def best(self, k: int, t: int) -> list[int]:
        """All tied best predecessors of the cell (k, t)."""
        values, sources = self.candidates(k, t if self.w.is_silent[k] else t - 1)
        return [sources[position] for position in leaders(values)] if any(values) else []

    def route(self, k: int, t: int) -> list[int]:
        """The states on the best way to the cell (k, t), taking the earliest at every tie."""
        is_silent, is_rounded, candidates = self.w.is_silent, self.w.is_rounded, self.candidates
        route = []
        while k != BEGIN:
            route.append(k)
            if not is_silent[k]:
                t -= 1
            if not (t or self.before):
                break
            values, sources = candidates(k, t)
            k = sources[leaders(values)[0] if is_rounded else values.index(max(values))]
        return route[::-1]

    def count(self, last_states: Iterable[int], length: int) -> int:
        """How many best ways lead to these cells, found without listing them."""
        w, ways, finished = self.w, Counter(last_states), 0
        for t in range(length, -1, -1):
            for k in reversed(w.silent):
                if k in ways:
                    ways.update(dict.fromkeys(self.best(k, t), ways.pop(k)))
            finished += ways.pop(BEGIN, 0)
            later, ways = ways, Counter()
            for k, number in later.items():
                ways.update(
                    dict.fromkeys(self.best(k, t) if t > 1 or w.silent else [BEGIN], number)
                )
        return finished
