"""Taking a model into rounded decimals, and back to exact numbers whose rows total 1."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from hmm_exact.model.hmm import HMM, map_entries
from hmm_exact.numbers.arithmetic import PRECISION, as_decimal
from hmm_exact.numbers.digits import round_to_places
from hmm_exact.numbers.expressions import Expression, Number
from hmm_exact.numbers.typed import as_written


def in_decimals(hmm: HMM) -> HMM:
    return HMM(**map_entries(lambda entry: Number(as_decimal(entry.value)), hmm.as_keys()))


def settled(hmm: HMM) -> HMM:
    """The model with each rounded probability fixed to 40 places, so that it can be saved."""
    keys = hmm.as_keys()
    for row in keys.get("start") or keys["prior"], *keys.get("emissions", {}).values():
        _settle([(row, name) for name in row])
    for state, row in keys["transitions"].items():
        stop = [(keys["end"], state)] if state in keys.get("end", ()) else []
        _settle([(row, name) for name in row] + stop)
    for mixture in keys.get("densities", {}).values():
        _settle([(part, "weight") for part in mixture] if isinstance(mixture, list) else [])
    return HMM(**map_entries(_fixed, keys))


def _settle(cells: list[tuple[dict[str, Any], str]]) -> None:
    """Round one distribution in place. Its largest entry makes up the total."""
    if not any(isinstance(row[name].value, Decimal) for row, name in cells):
        return
    values = [Fraction(round_to_places(row[name].value, PRECISION)) for row, name in cells]
    if abs(1 - sum(values, Fraction())) < Fraction(1, 10**30):
        values[values.index(max(values))] += 1 - sum(values)
    for (row, name), value in zip(cells, values, strict=True):
        row[name] = as_written(value)


def _fixed(entry: Expression) -> Expression:
    if not isinstance(entry.value, Decimal):
        return entry
    is_negligible = entry.value.adjusted() < -300
    return as_written(Fraction(0 if is_negligible else entry.value))
