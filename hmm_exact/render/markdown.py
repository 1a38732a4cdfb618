"""Markdown whose mathematics renders in Jupyter and on GitHub.

GitHub reads backslash escapes and emphasis before it reads mathematics, so formulas here use no
backslash before punctuation. One with a name that would need it is written as code instead.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence

from hmm_exact.document.blocks import (
    Block,
    Derivation,
    Document,
    Figure,
    Grid,
    Heading,
    Inline,
    Listing,
    Paragraph,
)
from hmm_exact.document.layout import Page
from hmm_exact.document.maths import Atom, Math, atoms, plain
from hmm_exact.errors import printable
from hmm_exact.render import svg, text
from hmm_exact.render.tex import tex

_PAGE = Page(46)
_LINES_A_DISPLAY = 15  # MathJax refuses a formula of over 5,000 characters


def render(document: Document) -> str:
    pictures: list[str] = []
    chunks = [chunk for block in document.with_title() for chunk in _block(block, pictures)]
    links = [
        f"[picture-{n}]: data:image/svg+xml;base64,{data}" for n, data in enumerate(pictures, 1)
    ]
    return "\n\n".join(chunks + links) + "\n"


def _escape(words: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~#!]|(?<=www)\.|:(?=\S)", r"\\\g<0>", printable(words))
    escaped = re.sub("[&<>@]", lambda found: f"&#{ord(found[0])};", escaped)
    return escaped.replace("$", "<span>&#36;</span>")


def _is_safe(math: Math) -> bool:
    return all(
        re.fullmatch(r"([^\W_]|[ .,()+=?/:'-])*", atom.text)
        for atom in atoms(math)
        if atom.kind in ("word", "number", "letter") and "\u0302" not in atom.text
    )


def _tex(math: Math) -> str:
    # Spaces keep an underscore from opening emphasis, and a sign from opening a tag.
    return re.sub(r"(?<=[^\w])_|[<>]", r" \g<0> ", tex(math, text=str)).strip()


def _inline(inline: Inline) -> str:
    if isinstance(inline, str):
        return _escape(inline)
    if all(isinstance(part, Atom) and part.kind in ("word", "space") for part in inline):
        return _escape(plain(inline))
    if not _is_safe(inline):
        return _escape(plain(inline))
    return " ".join(f"${_tex(piece)}$" for piece in _PAGE.broken(inline, _PAGE.width / 2))


def _fenced(lines: Sequence[str]) -> str:
    fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("`+", line))])
    return "\n".join([f"{fence}text", *lines, fence])


def _block(block: Block, pictures: list[str]) -> Iterator[str]:
    match block:
        case Heading(words, level):
            yield f"{'#' * (level + 1)} {_escape(words)}"
        case Paragraph(inlines):
            paragraph = "".join(map(_inline, inlines)).lstrip()
            yield re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", paragraph)  # not the start of a list
        case Derivation(equations):
            if all(_is_safe(math) for left, stages in equations for math in (left, *stages)):
                lines = [f"{{}}{_tex(left)} & {_tex(right)}" for left, right in _PAGE.lines(block)]
                for start in range(0, len(lines), _LINES_A_DISPLAY):
                    body = " \\cr\n".join(lines[start : start + _LINES_A_DISPLAY])
                    yield f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"
            else:
                yield _fenced(text.render(Document(None, [block])).splitlines())
        case Grid():
            for part in _PAGE.split(block):
                count = len(part.body[0])
                head = ["<br>".join(_inline(row[n]) for row in part.head) for n in range(count)]
                rows = [
                    head,
                    [":--", *[":-:"] * (count - 1)],
                    *(map(_inline, row) for row in part.body),
                ]
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case Listing(verbatim):
            yield _fenced(verbatim)
        case Figure(drawing, caption):
            pictures.append(b64encode(svg.render(drawing, caption).encode()).decode())
            yield f"![Picture][picture-{len(pictures)}]\n\n{_escape(caption)}"
