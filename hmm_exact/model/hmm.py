"""The hidden Markov model."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from math import comb
from types import MappingProxyType
from typing import Any, TypeAlias

from hmm_exact import limits
from hmm_exact.display import Displayed
from hmm_exact.errors import HMMError, blaming, listed, unknown
from hmm_exact.model.build import build, read_parameters
from hmm_exact.model.densities import Frame, Mixture
from hmm_exact.model.names import Index, index_of, read_names
from hmm_exact.model.rows import Row
from hmm_exact.model.signals import read_signal
from hmm_exact.numbers.arithmetic import Value, product, total
from hmm_exact.numbers.expressions import Expression, Number
from hmm_exact.numbers.typed import read_number

Observation: TypeAlias = str | Frame | None
"""A symbol, or a frame of numbers; None where nothing was seen."""
Observations: TypeAlias = tuple[Observation, ...]


@dataclass(frozen=True, init=False, repr=False, eq=False)
class HMM(Displayed):
    """A frozen, validated model, made from the keys of a model file.

    >>> hmm = HMM(
    ...     start={"F": "1/2", "L": "1/2"},
    ...     transitions={"F": {"F": 0.6, "L": 0.4}, "L": {"F": 0.4, "L": 0.6}},
    ...     emissions={"F": {"H": 0.5, "T": 0.5}, "L": {"H": 0.9, "T": 0.1}},
    ... )
    >>> hmm.transitions["F"]["L"]
    Fraction(2, 5)
    """

    name: str | None
    states: tuple[str, ...]
    symbols: tuple[str, ...]
    start: Row | None
    prior: Row | None
    transitions: Mapping[str, Row]
    end: Row | None
    emissions: Mapping[str, Row]
    densities: Mapping[str, Mixture]
    silent: tuple[str, ...]
    parameters: tuple[str, ...]
    unnormalised: bool
    observations: Observations

    def __init__(self, /, **keys: Any) -> None:
        given = {key: value for key, value in keys.items() if value is not None}
        matrices = (key for key in given if "matrix" in type(given[key]).__name__.lower())
        given |= {
            key: given[key].tolist() for key in matrices
        }  # whose rows do not iterate as lists
        for name, part in build(given).items():
            vars(self)[name] = MappingProxyType(part) if isinstance(part, dict) else part
        with blaming(given.get("observations"), "observations"):
            vars(self)["observations"] = self._read(given.get("observations", ()))

    @cached_property
    def index(self) -> Index:
        return index_of(self.states)

    @cached_property
    def emitting(self) -> tuple[str, ...]:
        return tuple(self.densities or self.emissions)

    @property
    def dimensions(self) -> int:
        """How many numbers a state emits at a time; 0 if it emits symbols."""
        return next((len(mixture[0].mean) for mixture in self.densities.values()), 0)

    @cached_property
    def exact(self) -> bool:
        """Whether answers from this model are exact."""
        rounded = (isinstance(entry.value, Decimal) for entry in self.entries())
        return not (self.densities or any(rounded))

    @cached_property
    def first(self) -> Row:
        """The distribution of the first state: `start`, or `prior` after one transition."""
        if self.prior is None:
            assert self.start is not None
            return self.start
        flows: dict[str, list[Value]] = {state: [] for state in self.states}
        for source, entry in self.prior.written.items():
            for state, arc in self.transitions[source].written.items():
                flows[state].append(product([entry.value, arc.value]))
        return Row(self.index, {state: Number(total(flows[state])) for state in self.states})

    def entries(self) -> Iterator[Expression]:
        """Every probability that was given, as it was written."""
        singles = filter(None, [self.start, self.prior, self.end])
        for row in *singles, *self.transitions.values(), *self.emissions.values():
            yield from row.written.values()

    def read(self, observations: Any = None, *, may_be_empty: bool = False) -> Observations:
        """The given observations, or else the model's own, checked against the model."""
        sequence = self.observations if observations is None else self._read(observations)
        if self.parameters:
            advice = "Give each parameter a value with --set."
            terms = comb(len(sequence) + len(self.parameters), len(self.parameters))
            limits.within(terms, limits.FORMULA_TERMS, "terms in the formulas", advice=advice)
            limits.within(
                len(sequence),
                limits.FORMULA_OBSERVATIONS,
                "observations for formulas",
                advice=advice,
            )
        if not sequence and not may_be_empty:
            raise HMMError(
                "there are no observations. Give them after the model, as in `casino 2 6 6`, "
                "with --from FILE, or under `observations` in the model file."
            )
        return sequence

    def _read(self, given: Any) -> Observations:
        if hasattr(given, "tolist"):  # a NumPy array, perhaps with hmmlearn's one column
            given = (given if self.densities else given.ravel()).tolist()
        if self.densities:
            sequence: Observations = read_signal(given, self.dimensions)
        else:
            words = given.split() if isinstance(given, str) else given
            look_up = self._spellings.__getitem__
            try:
                sequence = tuple(map(look_up, words)) if type(words) in (list, tuple) else ()
            except (KeyError, TypeError):
                sequence = ()
            if not sequence:
                sequence = tuple(map(look_up, read_names(given, [*self.symbols, "?"], "symbol")))
        if len(sequence) > 100:
            limits.within(len(sequence), limits.OBSERVATIONS, "observations")
            cells = len(sequence) * len(self.states)
            limits.within(cells, limits.CELLS, "cells (states times observations)")
        return sequence

    @cached_property
    def _spellings(self) -> dict[object, str | None]:
        spellings: dict[object, str | None] = {"?": None, None: None}
        for symbol in self.symbols:
            spellings[symbol] = symbol
            if symbol.isdecimal() and str(int(symbol)) == symbol:
                spellings[int(symbol)] = symbol
        return spellings

    def as_keys(self) -> dict[str, Any]:
        """The keys that make this model again, with every number as an expression."""
        rows = {"start": self.start, "prior": self.prior, "end": self.end}
        keys = {
            "name": self.name,
            "states": list(self.states),
            "symbols": list(self.symbols),
            "parameters": list(self.parameters),
            "silent": list(self.silent),
            "unnormalised": self.unnormalised,
            **{key: row and dict(row.written) for key, row in rows.items()},
            "transitions": {state: dict(row.written) for state, row in self.transitions.items()},
            "emissions": {state: dict(row.written) for state, row in self.emissions.items()},
            "densities": {
                state: [part.as_keys() for part in mixture] if mixture[1:] else mixture[0].as_keys()
                for state, mixture in self.densities.items()
            },
            "observations": list(self.observations),
        }
        return {key: value for key, value in keys.items() if value or rows.get(key)}

    def replace(self, /, **changes: Any) -> "HMM":
        """A model with some keys changed; None removes one."""
        return HMM(**(self.as_keys() | changes))

    def with_values(self, /, **values: Any) -> "HMM":
        """The model with numbers put in for some of its parameters."""
        from hmm_exact.numbers.formula import put_in

        left = [name for name in self.parameters if name not in values]
        meanings = dict(read_parameters(left))
        for name, value in values.items():
            if name not in self.parameters:
                raise unknown("parameter", name, self.parameters)
            meanings[name] = read_number(value).value
            if not 0 <= meanings[name] <= 1:
                raise HMMError(f"the parameter {name} must be between 0 and 1.")

        with blaming(None, "with " + listed(f"{name} = {values[name]}" for name in values)):
            try:
                keys = map_entries(
                    lambda entry: entry.rewrite(partial(put_in, meanings)), self.as_keys()
                )
                return HMM(**keys | {"parameters": left})
            except ZeroDivisionError:
                raise HMMError("an entry divides by zero.") from None

    def require_numbers(self, question: str) -> None:
        """Refuse a question that compares probabilities while some are still formulas."""
        if self.parameters:
            raise HMMError(
                f"{question} needs a value for {listed(self.parameters)}: use "
                f"--set {self.parameters[0]}=1/3, or with_values({self.parameters[0]}=...)."
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HMM) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash((self.states, self.symbols))

    def _meaning(self) -> tuple[Any, ...]:
        shapes = [
            [entry.value for row in ([part.weight], part.mean, *part.covariance) for entry in row]
            for mixture in self.densities.values()
            for part in mixture
        ]
        tables = self.start, self.prior, self.end, dict(self.transitions), dict(self.emissions)
        return self.states, self.symbols, self.observations, tables, shapes

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.as_keys(),)

    def __repr__(self) -> str:
        title = f" {self.name!r}" if self.name else ""
        return f"<HMM{title} with the states {listed(self.states)}>"


def map_entries(change: Callable[[Expression], Any], keys: Any) -> Any:
    """A model's keys with `change` applied to each of its numbers."""
    if isinstance(keys, dict):
        return {key: map_entries(change, part) for key, part in keys.items()}
    if isinstance(keys, list):
        return [map_entries(change, part) for part in keys]
    return change(keys) if isinstance(keys, Expression) else keys


def _rebuilt(keys: dict[str, Any]) -> HMM:
    return HMM(**keys)
