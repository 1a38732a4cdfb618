"""Gaussian densities and their mixtures, for states that emit numbers or vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from operator import mul
from typing import Any, TypeAlias

from hmm_exact import limits
from hmm_exact.errors import HMMError, blaming, unknown
from hmm_exact.model.names import is_list
from hmm_exact.model.totals import check_total
from hmm_exact.numbers.arithmetic import Value, as_decimal, precisely
from hmm_exact.numbers.expressions import ONE, Expression, Number
from hmm_exact.numbers.linear import Matrix, invert_positive
from hmm_exact.numbers.typed import read_number

PI = Number(Decimal("3.141592653589793238462643383279502884197169399375"), "π")
_KEYS = ("weight", "mean", "variance", "sd", "covariance")
_FARTHEST = 10**10  # beyond this squared distance the exponent would eat the stated digits

Frame: TypeAlias = tuple[Value, ...]


@dataclass(frozen=True)
class Gaussian:
    """One component of a mixture. For numbers, `covariance` holds the variance alone."""

    weight: Expression
    mean: tuple[Expression, ...]
    covariance: tuple[tuple[Expression, ...], ...]

    @cached_property
    def inverted(self) -> tuple[Matrix, Value] | None:
        """The inverse of the covariance and its determinant; None unless positive definite."""
        return invert_positive([[entry.value for entry in row] for row in self.covariance])

    @cached_property
    def _constants(self) -> tuple[list[Decimal], list[list[Decimal]], Decimal]:
        assert self.inverted
        inverse, determinant = self.inverted
        with precisely():
            volume = ((2 * PI.value) ** len(self.mean) * as_decimal(determinant)).sqrt()
            peak = as_decimal(self.weight.value) / volume
        centre = [as_decimal(entry.value) for entry in self.mean]
        return centre, [list(map(as_decimal, row)) for row in inverse], peak

    def _distance(self, frame: Sequence[Decimal]) -> Decimal:
        centre, inverse, _ = self._constants
        offset = [x - mean for x, mean in zip(frame, centre, strict=True)]
        return sum(map(mul, offset, [sum(map(mul, row, offset)) for row in inverse]), Decimal())

    def has_collapsed(self, frames: Sequence[Frame]) -> bool:
        """Whether, in some direction, its spread is next to nothing beside that of the frames."""
        if self.inverted is None:
            return True
        inverse, size = self.inverted[0], range(len(self.mean))
        ranges = [max(values) - min(values) for values in zip(*frames, strict=True)]
        with precisely():
            reach = sum(as_decimal(inverse[a][a]) * as_decimal(ranges[a]) ** 2 for a in size)
        return not all(ranges) or reach * len(size) > _FARTHEST

    def weighted_density(self, frame: Sequence[Decimal]) -> Decimal:
        """weight · N(frame; mean, covariance), in the caller's decimal context."""
        distance = self._distance(frame)
        if distance > _FARTHEST:
            raise HMMError(
                "an observation lies more than 100,000 standard deviations from a mean, which is "
                "the limit. Are the observations and the model in the same units?"
            )
        return self._constants[2] * (distance / -2).exp()

    def as_keys(self) -> dict[str, Any]:
        keys: dict[str, Any] = {} if self.weight is ONE else {"weight": self.weight}
        if len(self.mean) == 1:
            return keys | {"mean": self.mean[0], "variance": self.covariance[0][0]}
        return keys | {"mean": list(self.mean), "covariance": list(map(list, self.covariance))}


Mixture: TypeAlias = tuple[Gaussian, ...]


def density(mixture: Mixture, frame: Frame) -> Decimal:
    point = list(map(as_decimal, frame))
    with precisely():
        return sum((component.weighted_density(point) for component in mixture), Decimal())


def read_mixture(given: Any, is_normalised: bool) -> Mixture:
    components = list(given) if is_list(given) else [given]
    if not components:
        raise HMMError("a mixture needs a component.")
    mixture = tuple(_read_gaussian(part, needs_weight=len(components) > 1) for part in components)
    if is_normalised:
        check_total("the list of weights", (component.weight for component in mixture), components)
    return mixture


def _read_gaussian(given: Any, needs_weight: bool) -> Gaussian:
    if not isinstance(given, Mapping):
        raise HMMError("write a density as {mean: 0, variance: 1}.", given)
    for key in given:
        if str(key).lower() not in _KEYS:
            raise unknown("key", key, _KEYS)
    keys = {str(key).lower(): value for key, value in given.items()}
    spreads = [key for key in ("variance", "sd", "covariance") if key in keys]
    if "mean" not in keys or len(spreads) != 1 or len(keys) < len(given):
        raise HMMError("give one `mean`, and one of `variance`, `sd` and `covariance`.", given)
    if needs_weight and "weight" not in keys:
        raise HMMError("each component of a mixture needs a `weight`.", given)
    weight = read_number(keys["weight"]) if "weight" in keys else ONE
    if weight.value < 0:
        raise HMMError("a weight cannot be negative.", keys["weight"])
    mean = _vector(keys["mean"])
    limits.between(1, len(mean), limits.DIMENSIONS, "the length of a mean")
    with blaming(keys[spreads[0]]):
        gaussian = Gaussian(weight, mean, _covariance(spreads[0], keys[spreads[0]], len(mean)))
        if gaussian.inverted is None:
            raise HMMError("the covariance is not positive definite.")
    return gaussian


def _vector(given: Any) -> tuple[Expression, ...]:
    return tuple(map(read_number, given if is_list(given) else [given]))


def _covariance(key: str, given: Any, size: int) -> tuple[tuple[Expression, ...], ...]:
    if key == "covariance":
        rows = tuple(map(_vector, given if is_list(given) else [given]))
        if len(rows) != size or any(len(row) != size for row in rows):
            raise HMMError(f"the covariance must be {size} rows of {size}, to match the mean.")
        if any(rows[i][j].value != rows[j][i].value for i in range(size) for j in range(i)):
            raise HMMError("the covariance is not symmetric.")
        return rows
    spreads = _vector(given)
    if len(spreads) != size:
        raise HMMError(f"`{key}` needs one number for each entry of the mean.")
    if any(spread.value <= 0 for spread in spreads):
        raise HMMError(f"`{key}` must be above 0.")
    diagonal = [spread**2 if key == "sd" else spread for spread in spreads]
    zero = read_number(0)
    return tuple(tuple(diagonal[i] if i == j else zero for j in range(size)) for i in range(size))
