"""The choices that a reader has about an explanation."""

from dataclasses import dataclass
from typing import Any

from hmm_exact import limits
from hmm_exact.errors import unknown

NUMBER_FORMS = ("auto", "fraction", "product", "power", "decimal", "log2", "ln", "log10")
DETAILS = ("auto", "answer", "tables", "steps")
TIME_AXES = ("columns", "rows")


@dataclass(frozen=True)
class Style:
    notation: Any = "assignment"  # a book's name, a mapping of changes, or a Notation
    numbers: str = "auto"
    digits: int = 4  # significant ones; for logarithms, places
    detail: str = "auto"  # every step, unless the work is long
    time: str = "columns"
    cell: tuple[Any, int] | None = None  # explain this (state, t) alone
    round: int = 1  # the round of training whose steps are shown
    pictures: bool = True

    def __post_init__(self) -> None:
        choices = ("number form", self.numbers, NUMBER_FORMS), ("detail", self.detail, DETAILS)
        for noun, chosen, known in *choices, ("direction", self.time, TIME_AXES):
            if chosen not in known:
                raise unknown(noun, chosen, known)
        limits.between(1, self.digits, limits.SHOWN_DIGITS, "the number of digits")
