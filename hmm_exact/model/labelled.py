r"""Sequences with their states, written `the/D dog/N`: reading them, and writing them.

The last slash separates, so `and/or/C` is the word `and/or`. `/D1` is a visit to a silent state.
A backslash keeps a space, a slash or a backslash as part of a name.
"""

import re
from collections.abc import Container, Iterable, Sequence
from typing import Any

from hmm_exact import limits
from hmm_exact.errors import HMMError, Located, Place, place_of, quoted
from hmm_exact.model.names import is_list, name_of

Pair = tuple[str | None, str]


def read_labelled(data: str | Iterable[Any]) -> list[list[Pair]]:
    """Text with a sequence a line, or a list of lines or of lists of (symbol, state) pairs."""
    if isinstance(data, str):
        source = (place_of(data) or Place("the data")).source
        data = [Located(line, Place(source, n)) for n, line in enumerate(data.splitlines(), 1)]
    sequences = [_line(item) if isinstance(item, str) else _pairs(item) for item in data]
    limits.within(sum(map(len, sequences)), limits.OBSERVATIONS, "observations")
    if not any(sequences):
        raise HMMError("there is no data. Write a sequence a line, as in: the/D dog/N barks/V")
    return list(filter(None, sequences))


def _line(line: str) -> list[Pair]:
    if re.match(r"\s*#(?!\S*/)", line):
        return []
    pairs: list[Pair] = []
    for word in re.findall(r"(?:\\.|\S)++", line):
        limits.within(len(word), 4 * limits.NAME_LENGTH, "characters in a word", line)
        found = re.fullmatch(r"((?:\\.|[^\\])*)/((?:\\.|[^\\/])+)", word)
        if not found:
            raise HMMError(
                f"{quoted(word)} has no state. Write symbol/state, as in dog/N, and start a "
                "title or a comment with #.",
                line,
            )
        symbol, state = (re.sub(r"\\([\\/\s])", r"\1", part) for part in found.groups())
        pairs.append((symbol or None, re.sub(r"(?<=\w)[,;]$", "", state)))
    return pairs


def _pairs(sequence: Iterable[Any]) -> list[Pair]:
    pairs = [list(pair) if is_list(pair) else [] for pair in sequence]
    if any(len(pair) != 2 for pair in pairs):
        raise HMMError("a labelled sequence is a line of text, or a list of (symbol, state) pairs.")
    return [
        (None if symbol is None else name_of(symbol), name_of(state)) for symbol, state in pairs
    ]


def labelled(
    path: Sequence[str], seen: Iterable[Any], silent: Container[str]
) -> list[tuple[Any, str]]:
    """Each state of a path with what it emitted."""
    remaining = iter(seen)
    return [(None if state in silent else next(remaining), state) for state in path]


def write_labelled(sequence: Sequence[Pair]) -> str:
    return " ".join(
        re.sub(r"[\\\s]", r"\\\g<0>", symbol or "") + "/" + re.sub(r"[\\/\s]", r"\\\g<0>", state)
        for symbol, state in sequence
    )
