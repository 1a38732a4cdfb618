"""Arithmetic on the three kinds of value: exact fractions, rounded decimals and formulas."""

import decimal
import numbers
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce
from operator import add, mul
from typing import Any, NamedTuple, TypeAlias

Value: TypeAlias = Any
"""A `Fraction`; a `Decimal` where it is rounded; a `Formula` where the model has parameters."""

PRECISION = 40
_CLOSE = Decimal("1e-30")  # rounded values nearer than this, relatively, cannot be ranked
_LONG_BITS = 8_000  # from here on FLINT beats Python's integers, and str() is near its limit


@cache
def context(digits: int = PRECISION) -> decimal.Context:
    """Decimal arithmetic that rounds half up, as people do, and never underflows."""
    return decimal.Context(digits, decimal.ROUND_HALF_UP, decimal.MIN_EMIN, decimal.MAX_EMAX)


_CONTEXT = context()


def precisely() -> AbstractContextManager[decimal.Context]:
    """The block in which decimals are computed; the caller's own settings stay as they are."""
    return decimal.localcontext(_CONTEXT)


def integer_text(number: Any) -> str:
    """The digits of an integer of any length."""
    return str(_fast(number))


class LongFraction(Fraction):
    """A fraction that prints although `str()` refuses integers of over 4,300 digits."""

    def __str__(self) -> str:
        top, bottom = integer_text(self.numerator), integer_text(self.denominator)
        return top if bottom == "1" else f"{top}/{bottom}"

    def __repr__(self) -> str:
        return f"Fraction({integer_text(self.numerator)}, {integer_text(self.denominator)})"


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """`Fraction` copies any rational as it is, without a second, quadratic gcd."""

    numerator: int
    denominator: int


def reduced_fraction(top: Any, bottom: Any) -> Fraction:
    """The fraction of two integers that are known to share no factor."""
    terms: Any = _LowestTerms(int(top), int(bottom))
    is_long = top.bit_length() + bottom.bit_length() > _LONG_BITS
    return LongFraction(terms) if is_long else Fraction(terms)


def fraction(top: Any, bottom: Any) -> Fraction:
    """top/bottom in lowest terms, quickly at any length."""
    if bottom.bit_length() + top.bit_length() <= _LONG_BITS:
        return Fraction(int(top), int(bottom))
    from flint import fmpq

    return as_value(fmpq(top, bottom))  # type: ignore[no-any-return]


def as_value(raw: Any) -> Value:
    """One of FLINT's rationals as a `Fraction`; any other value as it is."""
    return reduced_fraction(raw.p, raw.q) if type(raw).__name__ == "fmpq" else raw


def as_flint(value: Value) -> Any:
    from flint import fmpq

    return fmpq(value.numerator, value.denominator)


def as_decimal(value: Value, digits: int = PRECISION) -> Decimal:
    """The value correctly rounded to so many significant digits."""
    if isinstance(value, Decimal):
        return context(digits).plus(value)
    top, bottom = value.numerator, value.denominator
    if size_in_digits(value) < 200:
        return context(digits).divide(top, bottom)
    # Cutting off below a guard digit never changes how a half rounds up.
    shift = digits + 3 - (top.bit_length() - bottom.bit_length()) * 30103 // 100000
    scale = _fast(10, abs(shift) * 4) ** abs(shift)
    kept = abs(top) * scale // bottom if shift >= 0 else abs(top) // (bottom * scale)
    return context(digits).scaleb(Decimal(int(kept) if top > 0 else -int(kept)), -shift)


def _fast(number: Any, bits: int = 0) -> Any:
    if max(bits, number.bit_length()) <= _LONG_BITS:
        return number
    from flint import fmpz

    return fmpz(number)


def integer_power(base: int, exponent: int) -> Any:
    return _fast(base, base.bit_length() * exponent) ** exponent


def is_rational(value: Value) -> bool:
    return isinstance(value, int | Fraction)


def is_formula(value: Value) -> bool:
    return not isinstance(value, int | Fraction | Decimal)


def size_in_digits(value: Value) -> int:
    """About how many digits the value takes to write."""
    if isinstance(value, Decimal):
        return PRECISION
    if is_rational(value):
        return int(value.numerator.bit_length() + value.denominator.bit_length()) * 3 // 10 + 1
    return int(value.size_in_digits())


def calculate(operation: Callable[..., Value], *values: Value) -> Value:
    """Apply `operation` in the kind of number that suits all of its operands."""
    kinds = set(map(type, values))
    if Decimal in kinds:
        with precisely():
            return operation(*map(as_decimal, values))
    if LongFraction in kinds and all(map(is_rational, values)):
        return as_value(operation(*map(as_flint, values)))
    result = operation(*values)
    if type(result) is Fraction and result.denominator.bit_length() > _LONG_BITS // 2:
        return reduced_fraction(result.numerator, result.denominator)
    return result


def total(values: Iterable[Value]) -> Value:
    return calculate(lambda *terms: reduce(add, terms), *(list(values) or [Fraction(0)]))


def product(values: Iterable[Value]) -> Value:
    return calculate(lambda *factors: _balanced(factors), *(list(values) or [Fraction(1)]))


def _balanced(factors: Sequence[Value]) -> Value:
    """Multiplying halves keeps a long product from taking quadratic time."""
    if len(factors) <= 8:
        return reduce(mul, factors)
    half = len(factors) // 2
    return _balanced(factors[:half]) * _balanced(factors[half:])


def ratio(top: Any, bottom: Any) -> Value:
    """top/bottom as a value, where two integers make a fraction."""
    if hasattr(top, "bit_length") and hasattr(bottom, "bit_length"):
        return fraction(top, bottom)
    return as_value(calculate(lambda a, b: a / b, top, bottom))


def leaders(values: Sequence[Any]) -> list[int]:
    """Where the maximum stands. Rounded values lead together when they are too close to call."""
    best = max(values)
    if type(best) is Decimal:
        least = _CONTEXT.fma(best, _CLOSE.copy_negate(), best)
        return [index for index, value in enumerate(values) if value >= min(best, least)]
    return [index for index, value in enumerate(values) if value == best]


def nearly_equal(one: Value, other: Value) -> bool:
    """Equal, or as equal as rounded values can be."""
    if Decimal in (type(one), type(other)) and not (is_formula(one) or is_formula(other)):
        return len(leaders([as_decimal(one), as_decimal(other)])) == 2
    return bool(one == other)
