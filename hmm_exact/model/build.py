"""From the keys of a model, as they were given, to its validated parts."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from hmm_exact import limits
from hmm_exact.errors import HMMError, blaming, quoted, suggestion, unknown
from hmm_exact.model.densities import Mixture, read_mixture
from hmm_exact.model.layout import find_silent, find_states, find_symbols, order_silent
from hmm_exact.model.names import Index, declared_names, name_of
from hmm_exact.model.rows import Row, RowReader, is_sharing_word, named_items
from hmm_exact.model.totals import check_table, check_total
from hmm_exact.numbers.arithmetic import Value, total

KEYS = (
    *("name", "states", "symbols", "parameters", "silent", "unnormalised"),
    *("start", "prior", "transitions", "end", "emissions", "densities", "observations"),
)


def build(keys: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes of an HMM, but for its observations."""
    _check_keys(keys)
    labels = {key: key for key in keys}  # a key from a file knows its line
    parameters = read_parameters(keys.get("parameters", ()))
    states, is_ordered = find_states(keys)
    silent = find_silent(keys.get("silent", ()), states)
    is_normalised = not read_flag(keys.get("unnormalised", False), "unnormalised")
    reader = RowReader(states, "state", is_ordered, parameters)

    parts: dict[str, Any] = dict.fromkeys(("start", "prior", "end"))
    for key in filter(keys.__contains__, list(parts)):
        with blaming(labels[key], key):
            parts[key] = reader.read(keys[key])
        if is_normalised and key != "end":
            check_total(key, parts[key].written.values(), labels[key])

    given = _rows(keys["transitions"], labels["transitions"], reader)
    transitions = _table(labels["transitions"], given, list(states), reader, parts["end"])
    if is_normalised:
        _check_rows_exist(transitions, given, parts["end"], labels["transitions"])
        check_table("transitions", transitions, parts["end"], given)

    key = labels["densities" if "densities" in keys else "emissions"]
    return {
        **parts,
        **_emitters(keys, key, reader, silent, is_normalised),
        "name": str(name_of(keys["name"])) if keys.get("name") else None,
        "states": tuple(states),
        "transitions": transitions,
        "silent": order_silent(silent, transitions),
        "unnormalised": not is_normalised,
        "parameters": tuple(parameters),
    }


def _check_keys(keys: Mapping[str, Any]) -> None:
    for key in keys:
        if key not in KEYS:
            raise unknown("key", key, KEYS)
    for one, other in ("start", "prior"), ("emissions", "densities"), ("densities", "parameters"):
        if one in keys and other in keys:
            both = [key for key in keys if key in (one, other)]
            raise HMMError(f"give either `{one}` or `{other}`, not both.", both[1])
    if "transitions" not in keys:
        raise HMMError("the model has no `transitions`.")
    if "start" not in keys and "prior" not in keys:
        raise HMMError("the model has no `start`. For equal chances, write `start: uniform`.")
    if "emissions" not in keys and "densities" not in keys:
        raise HMMError(
            "the model has no `emissions`. For a plain Markov chain, whose states are seen "
            "directly, write `emissions: identity`."
        )


def read_flag(given: Any, key: str) -> bool:
    word = str(given).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise HMMError(f"`{key}` must be true or false, not {quoted(given)}.", given)
    return word in ("true", "yes", "on", "1")


def read_parameters(given: Any) -> Mapping[str, Value]:
    """Each parameter's name, with the formula that stands for it."""
    names = declared_names(given, "parameters")
    if not names:
        return {}
    from hmm_exact.numbers.formula import variables

    limits.within(len(names), limits.PARAMETERS, "parameters", names)
    for name in names:
        if not re.fullmatch(r"[^\W\d_]\w*", name) or is_sharing_word(name) or "max" in name.lower():
            raise HMMError(f"{quoted(name)} cannot name a parameter. Use one like p or q1.", name)
    return variables(list(map(str, names)))


def _rows(table: Any, key: str, states: RowReader) -> dict[str, Any]:
    """The rows of a table by state, each as it was given."""
    if is_sharing_word(table):
        return dict.fromkeys(states.names, table)
    with blaming(key, key):
        rows = named_items(table, states.names, states.is_ordered, "state")
        for state in rows:
            if state not in states.names:
                raise unknown("state", state, states.names)
    return rows


def _table(
    key: str, given: Mapping[str, Any], states: list[str], reader: RowReader, end: Row | None = None
) -> dict[str, Row]:
    labels = {state: state for state in given}
    rows, entries = {}, 0
    for state in states:
        with blaming([labels.get(state), given.get(state), key], f"{key} row {state}"):
            available = total([Fraction(1), -end[state] if end else 0])
            rows[state] = reader.read(given.get(state), available)
            entries += len(rows[state].written)
            limits.within(entries, limits.MODEL_ENTRIES, "entries")
    return rows


def _check_rows_exist(
    rows: Mapping[str, Row], given: Mapping[str, Any], end: Any, key: str
) -> None:
    for state in rows:
        if state not in given and not (end and end[state]):
            message = f"the state {quoted(state)} has no row in {key}.{suggestion(state, given)}"
            raise HMMError(message, key)


def _emitters(
    keys: Mapping[str, Any], key: str, states: RowReader, silent: list[str], is_normalised: bool
) -> dict[str, Any]:
    emitting = [state for state in states.names if state not in silent]
    table = keys[key]
    if isinstance(table, str) and table.lower() == "identity":
        table = {state: {state: 1} for state in emitting}
    given = _rows(table, key, states)
    if key == "densities":
        return {
            "symbols": (),
            "emissions": {},
            "densities": _densities(given, emitting, is_normalised),
        }
    with blaming(key, key):
        symbols, is_ordered = find_symbols({**keys, "emissions": table})
        _check_symbols(symbols)
    reader = RowReader(symbols, "symbol", is_ordered, states.parameters)
    for state, row in _table(key, given, silent, reader).items():
        if row.total() and not is_sharing_word(table):
            raise HMMError(f"the state {quoted(state)} is silent, yet has emissions.", given[state])
    emissions = _table(key, given, emitting, reader)
    if is_normalised:
        _check_rows_exist(emissions, given, None, key)
        check_table(key, emissions, None, given)
    return {"symbols": tuple(symbols), "emissions": emissions, "densities": {}}


def _check_symbols(symbols: Index) -> None:
    if not symbols:
        raise HMMError("no symbol is named: write {symbol: probability}, or add `symbols: [...]`.")


def _densities(given: dict[str, Any], states: list[str], is_normalised: bool) -> dict[str, Mixture]:
    if set(given) != set(states):
        raise HMMError("each state that emits needs one density, and no other state.", given)
    mixtures = {}
    for state, keys in given.items():
        with blaming(state, f"density of {state}"):
            mixtures[str(state)] = read_mixture(keys, is_normalised)
    if len({len(part.mean) for mixture in mixtures.values() for part in mixture}) > 1:
        raise HMMError("the means of the densities differ in length.", given)
    return {state: mixtures[state] for state in states}
