"""The check that a distribution totals 1, and advice on the likely cause when it does not."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from hmm_exact.errors import HMMError, quoted
from hmm_exact.model.rows import Row
from hmm_exact.numbers.arithmetic import Value, is_rational, nearly_equal, size_in_digits, total
from hmm_exact.numbers.digits import full_text, terminating
from hmm_exact.numbers.expressions import Expression, Number

_AS_WRITTEN = "add `unnormalised: true` to use the numbers as written"


def check_total(subject: str, entries: Iterable[Expression], at: object, advice: str = "") -> None:
    entries = list(entries)
    amount = total(entry.value for entry in entries)
    if nearly_equal(amount, 1):
        return
    advice = advice or _rounding_advice(entries, amount) or f"Correct it, or {_AS_WRITTEN}."
    raise HMMError(f"{subject} totals {_shown(amount)}, not 1. {advice}", at)


def check_table(key: str, rows: Mapping[str, Row], end: Row | None, places: Iterable[str]) -> None:
    """`places` are the names of the rows as they were read."""
    labels = {label: label for label in places}
    for state, row in rows.items():
        stop = [end.entry(state)] if end is not None and state in end.written else []
        subject = f"{key} row {state}" + (", with its `end`," if stop else "")
        try:
            check_total(subject, [*row.written.values(), *stop], labels.get(state))
        except HMMError:
            if not all(total(other[name] for other in rows.values()) == 1 for name in row):
                raise
            advice = (
                "Its columns total 1 instead, so the table looks transposed. Give each state a "
                f"row, or add `by_column: [{key}]` to the model file."
            )
            check_total(subject, row.written.values(), labels.get(state), advice)
            raise


def _shown(amount: Value) -> str:
    exact = full_text(amount)
    if size_in_digits(amount) > 40:
        return quoted(exact)
    decimal = terminating(amount, 20)
    return exact if decimal is None or "/" not in exact else f"{exact} ({decimal:f})"


def _rounding_advice(entries: list[Expression], amount: Value) -> str:
    if is_rational(amount) and amount == 100:
        return "If these are percentages, write them with %."
    if not is_rational(amount) or abs(amount - 1) > Fraction(1, 50):
        return ""
    for entry in entries:
        if isinstance(entry, Number) and entry.text and is_rational(entry.value):
            meant, places = entry.value.limit_denominator(12), len(entry.text.partition(".")[2])
            if places > 1 and 0 < abs(meant - entry.value) < Fraction(1, 10**places):
                return f"If {entry.text} stands for {meant}, write {meant}; or {_AS_WRITTEN}."
    return f"If it is rounded, write the exact fractions, or {_AS_WRITTEN}."
