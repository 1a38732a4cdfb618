"""Real roots of formulas in one parameter, held exactly as algebraic numbers."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, total_ordering
from typing import Any

import sympy
from flint import ctx, fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from hmm_exact.numbers.arithmetic import Value, as_decimal, as_flint, as_value, is_formula
from hmm_exact.numbers.expressions import Expression, Number, SquareRoot


@total_ordering
@dataclass(frozen=True)
class Root:
    """The `index`-th real root of an irreducible polynomial, whose coefficients ascend."""

    coefficients: tuple[int, ...]
    index: int = 0

    @classmethod
    def of(cls, number: Fraction | int) -> "Root":
        return cls((-number.numerator, number.denominator))

    @property
    def rational(self) -> Fraction | None:
        constant, slope, *higher = self.coefficients
        return None if higher else Fraction(-constant, slope)

    def bounds(self, bits: int = 200) -> tuple[Fraction, Fraction]:
        if self.rational is not None:
            return self.rational, self.rational
        return _enclosures(self.coefficients, bits)[self.index]

    @cached_property
    def approximate(self) -> Decimal:
        return as_decimal(self.bounds()[0])

    def __lt__(self, other: "Root") -> bool:
        return self != other and gap(self, other) is not None

    def sign(self, formula: Value) -> int:
        """Whether the formula is below 0 at this root (-1), exactly 0, or above (1)."""
        top, bottom = _polynomials(formula) if is_formula(formula) else (as_flint(formula), 1)
        rest, bits = top * bottom % fmpq_poly(list(self.coefficients)), 200
        steepest = fmpq_poly([abs(c) for c in rest.derivative().coeffs()])
        while rest:
            low, high = map(as_flint, self.bounds(bits))
            if abs(rest(low)) > steepest(max(-low, high)) * (high - low):
                return 1 if rest(low) > 0 else -1
            bits *= 2
        return 0

    def image(self, formula: Value) -> "Root":
        """The formula's value at this root."""
        if not is_formula(formula):
            return Root.of(formula)
        top, bottom = _polynomials(formula)
        if self.rational is not None:
            return Root.of(as_value(top(as_flint(self.rational)) / bottom(as_flint(self.rational))))
        x, y = fmpq_mpoly_ctx.get(("x", 2)).gens()
        own = fmpq_poly(list(self.coefficients))
        own_x, top_x, bottom_x = (
            sum((c * x**n for n, c in enumerate(p.coeffs())), 0 * x)
            for p in (own, top % own, bottom % own)
        )
        terms = own_x.resultant(y * bottom_x - top_x, 0).to_dict()
        candidates = _real_roots(fmpq_poly([terms.get((0, n), 0) for n in range(own.degree() + 1)]))
        near = as_flint(self.bounds(600)[0])
        value = as_value(top(near) / bottom(near))
        return min(candidates, key=lambda root: abs(root.bounds(600)[0] - value))

    def expression(self) -> Expression | None:
        """A fraction, or the formula for a root of a quadratic; None for a higher degree."""
        if self.rational is not None:
            return Number(self.rational)
        if len(self.coefficients) > 3:
            return None
        c, b, a = self.coefficients
        multiple, radical = sympy.sqrt(b * b - 4 * a * c, evaluate=True).as_coeff_Mul()
        common = int(sympy.igcd(b, 2 * a, multiple))
        term: Expression = SquareRoot((Number(int(radical**2)),))
        term = term if multiple == common else Number(int(multiple) // common) * term
        centre = Number(-b // common)
        top = (centre + term if self.index else centre - term) if b else term
        return top if 2 * a == common else top / Number(2 * a // common)

    def to_sympy(self) -> Any:
        if self.rational is not None:
            return sympy.Rational(self.rational.numerator, self.rational.denominator)
        return sympy.sympify(str(self))  # our own digits, and none of a user's text

    _sympy_ = to_sympy

    def __repr__(self) -> str:
        if self.rational is not None:
            return str(self.rational)
        polynomial = sympy.Poly(self.coefficients[::-1], sympy.Symbol("x"))
        if len(self.coefficients) == 3:
            return str(polynomial.real_roots()[self.index])
        return f"CRootOf({polynomial.as_expr()}, {self.index})"


def gap(low: Root, high: Root) -> tuple[Fraction, Fraction] | None:
    """An interval that lies strictly between two different roots; None if `low` is the higher."""
    bits = 200
    while True:
        (a, b), (c, d) = low.bounds(bits), high.bounds(bits)
        if b < c or d < a:
            return (b, c) if b < c else None
        bits *= 2


def inside(low: Root, high: Root, share: Fraction = Fraction(1, 2)) -> Fraction:
    """A short fraction strictly between two roots, about `share` of the way along."""
    left, right = gap(low, high) or (Fraction(0), Fraction(0))
    return (left + (right - left) * share).limit_denominator(int(20 / ((right - left) * share)))


def roots_between(value: Value, low: Root, high: Root, poles: bool = False) -> list[Root]:
    """Where a formula is 0, or with `poles` undefined, in a closed interval."""
    if not (is_formula(value) and value):
        return []
    return sorted(root for root in _real_roots(_polynomials(value)[poles]) if low <= root <= high)


def _polynomials(formula: Value) -> list[Any]:
    return [
        fmpq_poly([fmpq(n.numerator, n.denominator) for n in part.to_dense()[::-1]])
        for part in (formula.top, formula.bottom)
    ]


def _real_roots(polynomial: Any) -> list[Root]:
    factors = [tuple(map(int, factor.coeffs())) for factor, _ in polynomial.numer().factor()[1]]
    return [
        Root(factor, index)
        for factor in factors
        for index in range(len(_enclosures(factor, 200)) if factor[2:] else 1)
    ]


@lru_cache(maxsize=1024)
def _enclosures(coefficients: tuple[int, ...], bits: int) -> list[tuple[Fraction, Fraction]]:
    """Disjoint, certified intervals round the real roots, in ascending order."""
    with ctx.workprec(bits):
        roots: Any = fmpz_poly(list(coefficients)).complex_roots()
    balls = [(_exact(z.real.mid()), _exact(z.real.rad())) for z, _ in roots if z.imag.is_zero()]
    return sorted((middle - radius, middle + radius) for middle, radius in balls)


def _exact(ball: Any) -> Fraction:
    mantissa, exponent = ball.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
