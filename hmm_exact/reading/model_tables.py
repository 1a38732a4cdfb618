"""A model from tables, as a spreadsheet or a Markdown page holds them."""

from collections.abc import Iterator
from typing import Any

from hmm_exact.errors import HMMError, Located, quoted
from hmm_exact.reading.grids import Cells, Section, is_numeric, paired

ROW_KEYS = ("start", "prior", "end")


def model_keys(sections: list[Section]) -> Iterator[tuple[Located, Any]]:
    for section in _with_start_rows_rejoined(sections):
        key = section.key
        if key in ("transitions", "emissions", "densities"):
            header, table = _table(section)
            if key == "transitions":
                yield from _taken_from_transitions(header, table).items()
            yield key, table
            if key == "emissions" and not any(other.key == "symbols" for other in sections):
                yield Located("symbols", key.place), list(filter(None, header))
        elif key in ROW_KEYS and [cell.lower() for cell in section.values()] != ["uniform"]:
            yield key, section.by_name()
        else:
            cells = section.values()
            is_list = key in ("observations", "states", "symbols", "silent", "parameters")
            yield key, cells if is_list and cells[1:] else cells[0] if cells else None


def _with_start_rows_rejoined(sections: list[Section]) -> list[Section]:
    """Textbooks put the start into the table of transitions, as one more row."""
    joined: list[Section] = []
    for section in sections:
        above = joined[-1].grid() if joined and joined[-1].key == "transitions" else []
        cells = section.rows[0][1:]
        is_row = above and any(map(is_numeric, cells)) and not set(cells) <= set(above[0])
        if section.key in ("start", "prior") and is_row:
            joined[-1].rows += [[section.key, *cells], *section.rows[1:]]
        else:
            joined.append(section)
    return joined


def _table(section: Section) -> tuple[Cells, dict[str, dict[str, Located]]]:
    (_, *header), *rows = section.grid() or [[section.key]]
    if not (rows and header):
        raise HMMError(
            f"{section.key} needs a row of names, and a row for each state.", section.key
        )
    if header[-1].lower() in ("total", "sum") and all(row[-1].strip("0.,%") == "1" for row in rows):
        header, rows = header[:-1], [row[:-1] for row in rows]
    table = {}
    for state, *cells in rows:
        if not state or state in table:
            problem = (
                f"{quoted(state)} has two rows." if state else "this row does not name its state."
            )
            raise HMMError(problem, state)
        table[state] = paired(header, cells)
    return header, table  # type: ignore[return-value]


def _taken_from_transitions(
    header: Cells, table: dict[Any, dict[Any, Located]]
) -> dict[Located, Any]:
    """Take out a row for the start and a column for the end, unless states have those names."""
    found: dict[Located, Any] = {}
    for label in list(table):
        if label.lower() in ("start", "prior") and label not in header:
            found[Located(label.lower(), label.place)] = table.pop(label)
    for label in header:
        if label.lower() == "end" and label not in table:
            column = {state: row.pop(label) for state, row in table.items() if label in row}
            found[Located("end", label.place)] = column
    return found
