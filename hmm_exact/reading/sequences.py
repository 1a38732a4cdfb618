"""Files of observations: plain text, a column of a spreadsheet, or FASTA."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from hmm_exact.errors import HMMError, Located, quoted
from hmm_exact.model import HMM, Observations
from hmm_exact.reading.files import lines_of, piece_of

_HEADERS = ("observation", "observations", "obs", "sequence", "symbol", "symbols", "x")


class Record(NamedTuple):
    name: str
    lines: list[Located]


def records_of(text: Located, symbols: Iterable[str] = ()) -> list[Record]:
    """The records of a FASTA file; any other file is one record with no name."""
    records, is_fasta = [Record("", [])], ">" not in symbols
    for line in lines_of(text):
        if is_fasta and line.lstrip().startswith(">"):
            records.append(
                Record(piece_of(line, line.lstrip()[1:].strip() or f"record {len(records)}"), [])
            )
        elif not (re.match(r"\s*;\s*[^\W\d]{2}|(?i:sep=.$)", line) and ";" not in symbols):
            records[-1].lines.append(line)
    if (
        records[1:]
        and records[0].lines
        and not all(_is_title(line, ()) for line in records[0].lines)
    ):
        raise HMMError(
            "this line stands before the first >name line of the FASTA file.", records[0].lines
        )
    return records[1:] or records


def read_sequences(
    hmm: HMM, text: Located, by_line: bool = False
) -> list[tuple[str, Observations]]:
    """Each sequence with its name. A plain file is one sequence or, `by_line`, one a line."""
    if "#" in hmm.symbols:  # then it starts no comment
        text = Located(
            re.sub(r"(?m)^\s*#", ",#" if "," not in hmm.symbols else "#", text), text.place
        )
    records = records_of(text, hmm.symbols)
    if not records[0].name:
        lines = _without_titles(hmm, records[0].lines)
        _refuse_numbering(hmm, lines)
        lines = [
            piece_of(line, "?") if line.strip() == '""' else line for line in lines
        ]  # an empty cell
        if by_line and not hmm.densities:
            each = [_read(hmm, [line]) for line in lines]
            if any(len(sequence) > 1 for sequence in each):  # or else it is a column
                return [("", sequence) for sequence in each]
        records = [Record("", lines)]
    for name, lines in records:
        if not lines:
            raise HMMError(
                f"the record {quoted(name)} is empty." if name else "it holds no observations.",
                name or text,
            )
    return [(str(name), _read(hmm, lines)) for name, lines in records]


def _read(hmm: HMM, lines: list[Located]) -> Observations:
    try:
        return hmm.read("\n".join(lines))
    except HMMError as error:
        # The first line that fails on its own is the place to look.
        line = next((line for line in lines if not _is_readable(hmm, line)), lines[0])
        advice = " A title or a comment starts with #." if lines[1:] and line is lines[0] else ""
        raise HMMError(error.message + advice, line) from None


def _without_titles(hmm: HMM, lines: list[Located]) -> list[Located]:
    """Drop a header, and titles above it, only where none can be a slip in the observations."""
    for position, (line, following) in enumerate(pairwise(lines[:10])):
        if _is_readable(hmm, line):
            break
        if _is_header(hmm, line) and _is_readable(hmm, following):
            return lines[position + 1 :]
        if not _is_title(line, hmm.symbols):
            break
    return lines


def _refuse_numbering(hmm: HMM, lines: list[Located]) -> None:
    body = (
        lines[1:] if lines and lines[0].startswith(",") else lines
    )  # under a header with no corner
    rows = [re.split(r"[,;\t]", line.strip()) for line in body[:50]]
    firsts, is_wider = (
        [row[0] for row in rows],
        all(len(row) == max(hmm.dimensions, 1) + 1 for row in rows),
    )
    if (
        rows[1:]
        and is_wider
        and any(firsts == [str(n + k) for n in range(len(rows))] for k in (0, 1))
    ):
        raise HMMError(
            "the first column seems to number the rows. Keep only the observations, with a point "
            "in any decimal.",
            body,
        )


def _is_readable(hmm: HMM, line: str) -> bool:
    try:
        return bool(hmm.read(f"{line}\n{line}" if hmm.densities else line))
    except HMMError:
        return False


def _is_header(hmm: HMM, line: str) -> bool:
    words = re.findall(r"\w+", line.lower())
    if not words or {"inf", "infinity", "nan", "na", "null"} & set(words) or "/" in line:
        return False
    if all(symbol.isdecimal() for symbol in hmm.symbols):  # or numbers, where there are no symbols
        return not any(word[0].isdigit() for word in words) or (
            _is_title(line, ()) and len(words) > 3
        )
    is_spelled = all(len(symbol) == 1 for symbol in hmm.symbols)
    return (len(words) == 1 and words[0] in _HEADERS) or (
        is_spelled and _is_title(line, hmm.symbols)
    )


def _is_title(line: str, symbols: Iterable[str]) -> bool:
    """Whether it has several words, one of them far from being a run of symbols."""
    alphabet = {character for symbol in symbols for character in symbol.lower()}
    words = line.lower().split()
    is_prose = any(len({c for c in word if c.isalpha()} - alphabet) >= 3 for word in words)
    return is_prose and len(words) > 1 and "=" not in line


def read_alignment(text: Located) -> list[str]:
    """Aligned sequences: as FASTA, or one a line, perhaps after its name."""
    records = records_of(text)
    groups = [record.lines for record in records]
    if not records[0].name:
        pairs = [line.split() for line in groups[0]]
        are_named = all(len(pair) == 2 and pair[1][1:] for pair in pairs) and any(
            re.search(r"\d", name) or (name != name.upper() and row == row.upper())
            for name, row in pairs
        )
        groups = [[piece_of(line, line.split()[1]) if are_named else line] for line in groups[0]]
    return [
        Located(re.sub(r"[\s,;]", "", "".join(lines)), (lines or [text])[0].place)
        for lines in groups
    ]
