"""The probability of the rest of a sequence, summed from right to left."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from operator import mul
from typing import Any

from hmm_exact.algorithms import recurrence
from hmm_exact.algorithms.columns import Blocks
from hmm_exact.algorithms.result import Solution, Table
from hmm_exact.algorithms.sweep import Sweep
from hmm_exact.algorithms.weights import Column, named
from hmm_exact.model import HMM, Observations
from hmm_exact.numbers.arithmetic import Value, integer_power
from hmm_exact.numbers.expressions import Expression, Name, sum_of
from hmm_exact.numbers.trace import Rules


class BackwardSweep(Sweep):
    kind = "backward"

    def column(self, t: int) -> Column:
        return self.columns[len(self.observations) - t]

    def _run(self) -> list[Column] | Blocks:
        advance = partial(recurrence.previous_column, self.w, sum)
        return self._kept(recurrence.last_column(self.w, sum), advance, self.emissions[::-1])

    def _passed(self, count: int) -> Observations:
        return self.observations[::-1][:count]

    def unit(self, t: int) -> Any:
        return self.w.units["end"] * integer_power(self.w.step_unit, len(self.observations) - t)

    def onward(self, t: int) -> Column:
        """What lies ahead of a transition out of column t, for each state that it may enter."""
        if t == len(self.observations):
            nothing = [self.w.zero] * len(self.hmm.states)
            return recurrence.onward_from(self.w, self.column(t), nothing, nothing)
        here = self.column(t) if self.w.silent else []
        return recurrence.onward_from(self.w, here, self.emissions[t], self.column(t + 1))

    def total(self) -> Any:
        return self.compute(lambda: sum(map(mul, self.w.start, self.onward(0))))

    def onward_working(self, t: int) -> list[Expression]:
        w = named(self.hmm)
        here = self.references(t) if w.silent else []
        if t == len(self.observations):
            return [here[k] if silent else w.zero for k, silent in enumerate(w.is_silent)]
        return recurrence.onward_from(
            w, here, self.emission_references(t + 1), self.references(t + 1)
        )

    def working(self, t: int) -> list[Expression]:
        w = named(self.hmm)
        known = self.references(t) if w.silent else None
        if t == len(self.observations):
            return recurrence.last_column(w, sum_of, known)
        emission = self.emission_references(t + 1)
        return recurrence.previous_column(w, sum_of, self.references(t + 1), emission, known)

    def ending(self) -> Expression:
        return sum_of(map(mul, named(self.hmm).start, self.onward_working(0)))

    def times(self) -> range:
        return super().times()[::-1]

    def order(self, t: int) -> tuple[str, ...]:
        return (*self.hmm.silent[::-1], *(self.hmm.emitting if t else ()))


@dataclass(frozen=True, repr=False)
class Backward(Solution):
    """`likelihood` is P(x) = Σ_k π_k · e_k(x_1) · b_k(1)."""

    answer_keys = ("likelihood",)
    table_keys = ("table",)

    @cached_property
    def sweep(self) -> BackwardSweep:
        return BackwardSweep(self.hmm, self.observations)

    @cached_property
    def likelihood(self) -> Value:
        return self.sweep.w.value(self.sweep.total(), self.sweep.whole_unit())

    @property
    def table(self) -> Table:
        """b_k(t) = P(x_t+1 … x_n | z_t = k)"""
        return self.sweep.table

    @cached_property
    def rules(self) -> Rules:
        return {**self.sweep.rules, "likelihood": lambda _: self.sweep.ending()}

    def names(self) -> Iterator[Name]:
        yield from self.sweep.given_names()
        yield from self.sweep.names()
        yield Name("likelihood")


def backward(hmm: HMM, observations: Any = None) -> Backward:
    """The backward table and P(x). The observations default to the model's own."""
    return Backward(hmm, hmm.read(observations))
