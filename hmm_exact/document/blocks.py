"""The few blocks of a document. A new algorithm uses them; a new format draws them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from hmm_exact.document.drawing import Drawing
from hmm_exact.document.maths import Math

Inline: TypeAlias = str | Math


class Heading(NamedTuple):
    text: str
    level: int = 1


class Paragraph(NamedTuple):
    inlines: Sequence[Inline]


class Equation(NamedTuple):
    """`left`, then each stage in turn. A stage starts with its = or ≈."""

    left: Math
    stages: Sequence[Math]


class Derivation(NamedTuple):
    equations: Sequence[Equation]


class Grid(NamedTuple):
    """A table, whose first column labels its rows."""

    head: Sequence[Sequence[Math]]
    body: Sequence[Sequence[Math]]
    is_form: bool = False  # ruled, with room to write in


class Listing(NamedTuple):
    """Lines for a program to read, which plain text leaves exactly as they are."""

    lines: Sequence[str]


class Figure(NamedTuple):
    drawing: Drawing
    caption: str


Block: TypeAlias = Heading | Paragraph | Derivation | Grid | Listing | Figure


class Document(NamedTuple):
    title: str | None
    blocks: Sequence[Block]

    def with_title(self) -> list[Block]:
        """The blocks, after the title as their top heading."""
        return [Heading(self.title, level=0), *self.blocks] if self.title else list(self.blocks)
