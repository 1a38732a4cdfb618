"""The tables among a handout's lines: matrices in brackets, and rows under a heading."""

import re
from typing import Any, TypeAlias

from hmm_exact.errors import HMMError, Located, Place
from hmm_exact.reading.files import lines_of, source_of
from hmm_exact.reading.grids import is_numeric, read_sections
from hmm_exact.reading.keys import Vocabulary
from hmm_exact.reading.model_tables import ROW_KEYS, model_keys
from hmm_exact.reading.yaml_tree import read_yaml

Settings: TypeAlias = list[tuple[Located, Any]]

_INNER = r"[^\[\](){}=]"
_MATRIX = re.compile(
    rf"""^[ \t]*+ (?P<label> [\w ]{{1,40}}?) [ \t]*+ [=:] [ \t]*+ (?P<call> (?:np|numpy)\.array\( )?
    (?P<body> [\[({{] (?: {_INNER} | [\[({{] {_INNER}*+ [\])}}] )*+ [\])}}] )
    (?(call) \) ) (?P<turned> \^?[Tᵀ'] )? [ \t,;.]*+ (?: \#.* )? $""",
    re.VERBOSE | re.MULTILINE,
)
_LETTERS = {"A": "transitions", "B": "emissions"}
_TABLES = tuple(_LETTERS.values())


def take_matrices(text: Located, vocabulary: Vocabulary) -> tuple[Settings, Located]:
    """The settings such as `A = [[0.7, 0.3], [0.4, 0.6]]`, and the text with their lines empty."""
    settings: Settings = []

    def take(found: re.Match[str]) -> str:
        key = _LETTERS.get(found["label"]) or vocabulary.find(found["label"])
        if key not in (ROW_KEYS if found["turned"] else ROW_KEYS + _TABLES):
            return found[0]
        if any(key == earlier for earlier, _ in settings):
            return found[0]  # to be refused with the other lines
        above = text.count("\n", 0, found.start())
        body = Located("\n" * above + found["body"], text.place)
        place = Place(source_of(text), above + 1)
        if ":" not in body and not _is_named(text, key, vocabulary):
            raise HMMError(
                "name the rows and columns, in lines such as `states: F L` and `symbols: H T`.",
                place,
            )
        value = read_yaml(body) if ":" in body else _entries(body, key)
        settings.append((Located(str(key), place), value))
        return "\n" * found[0].count("\n")

    return settings, Located(_MATRIX.sub(take, text), text.place)


def _is_named(text: str, key: str, vocabulary: Vocabulary) -> bool:
    """Numbering them ourselves would be a guess at whether the course counts from 0 or 1."""
    given = {vocabulary.find(label) for label in re.findall(r"(?m)^[\w ]{1,40}(?=[=:])", text)}
    return "states" in given and (key != "emissions" or "symbols" in given)


def _entries(body: Located, key: str) -> list[Any]:
    rows = [
        [Located(cell, line.place) for cell in cells]
        for line in lines_of(body)
        for row in re.split(r"[\[\](){};]", line)
        if (cells := row.replace(",", " ").split())
    ]
    return rows if key in _TABLES else [cell for row in rows for cell in row]


def take_tables(lines: list[Located], vocabulary: Vocabulary) -> tuple[Settings, list[Located]]:
    """The tables in a run of lines, from the first heading to the last row; and the other lines."""
    rows = [re.findall(r"[^\s|,;]+", line) or [""] for line in lines]
    keys = [_heading(line, row[0], vocabulary) for line, row in zip(lines, rows, strict=True)]
    first = next((n for n, key in enumerate(keys) if key in ROW_KEYS + _TABLES), len(lines))
    filled = [n for n in range(first, len(lines)) if all(map(is_numeric, rows[n][1:] or [""]))]
    if sum(is_numeric(cell) for n in filled for cell in rows[n]) < 2:
        return [], lines  # a title, such as "Transition models" above "Homework 3"
    stop = 1 + max(filled[-1], *(n for n, key in enumerate(keys) if key and rows[n][1:]), 0)
    by_number = {line.place.line or 1: line for line in lines[first:stop] if line.place}
    text = "\n".join(by_number.get(n, "") for n in range(1, max(by_number) + 1))
    sections = read_sections(Located(text, Place(source_of(lines[0]))), vocabulary)
    return list(model_keys(sections)), lines[:first] + lines[stop:]


def _heading(line: str, first_cell: str, vocabulary: Vocabulary) -> str | None:
    """The key that opens a line. A single letter, such as x, is more likely a symbol."""
    return vocabulary.find(line) or (vocabulary.find(first_cell) if first_cell[1:] else None)
