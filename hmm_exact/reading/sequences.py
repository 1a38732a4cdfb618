"""Files of observations: plain text, a column of a spreadsheet, or FASTA."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hmm_exact.errors import HMMError, Located, blaming, quoted
from hmm_exact.model import HMM, Observations
from hmm_exact.reading.files import lines_of, piece_of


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
        for line in lines:  # the first line that fails on its own is the place to look
            try:
                hmm.read(line + "\n" + line if hmm.densities else line)
            except HMMError:
                raise HMMError(error.message, line) from None
        with blaming(lines):
            raise


def _without_titles(hmm: HMM, lines: list[Located]) -> list[Located]:
    """A heading is dropped only where it cannot be a slip in the first observations."""
    has_words = any(len(symbol) > 1 and not symbol.isdecimal() for symbol in hmm.symbols)
    for position, line in enumerate(lines[:-1]):
        heading = line.strip(' ",;:\t').lower()
        is_heading = heading in (
            "observation",
            "observations",
            "sequence",
            "symbol",
            "symbols",
            "x",
            "obs",
        )
        if hmm.densities:
            is_heading = not re.search(r"(?<![\w.])\d|\?", line) or _is_title(line, "e")
        elif heading in map(str.lower, hmm.symbols):
            is_heading = False
        elif not has_words:
            is_heading = is_heading or _is_title(line, hmm.symbols)
        if not is_heading or "=" in line:
            return lines[position:]
    return lines[-1:]


def _is_title(line: str, symbols: Iterable[str]) -> bool:
    """Whether it has a word in small letters that is far from being a run of symbols."""
    alphabet = {symbol.lower() for symbol in symbols}
    foreign = (
        {c for c in word.lower() if c not in alphabet}
        for word in re.findall(r"\b[^\W\d_][a-z]{2,}\b", line)
    )
    return not re.match(r"\s*\w+\s*:\s*\S+\s*$", line) and any(
        len(letters) >= 3 for letters in foreign
    )


def read_alignment(text: Located) -> list[str]:
    """Aligned sequences: one a line, or as FASTA."""
    records = records_of(text)
    groups = (
        [record.lines for record in records]
        if records[0].name
        else [[line] for line in records[0].lines]
    )
    return [
        Located(re.sub(r"[\s,;]", "", "".join(lines)), (lines or [text])[0].place)
        for lines in groups
    ]
