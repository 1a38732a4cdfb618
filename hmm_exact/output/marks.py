"""The marks of a class as CSV."""

import csv
import io
import re
from typing import Any

from hmm_exact.errors import HMMError, printable


def marks_csv(thing: Any) -> str:
    if not hasattr(thing, "rows"):
        raise HMMError("only the marks from `check` can be written as CSV.")
    rows = thing.rows()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(rows[0]._fields)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    """Text that no spreadsheet takes for a formula, even if it splits cells at semicolons."""
    if isinstance(cell, int):
        return str(cell).lower() if isinstance(cell, bool) else cell
    text = printable(" ".join(cell) if isinstance(cell, tuple) else cell)
    return re.sub(r"(^|[;,])(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", text)
