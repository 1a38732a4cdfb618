"""PDF without TeX, through Typst. Every piece of text goes in as a string, never as markup."""

from itertools import pairwise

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
from hmm_exact.document.maths import HAT, Atom, Boxed, Math, Part, Radical, Script, Stacked
from hmm_exact.errors import needing, printable
from hmm_exact.render import svg

_PAGE = Page(46)
_PREAMBLE = """#set page(paper: "a4", margin: 22mm, numbering: "1")
#set text(font: "New Computer Modern", size: 10pt, ligatures: false)
#show heading: set block(above: 1.5em, below: 0.9em)
#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): set block(breakable: true)
#show math.equation.where(block: true): set par(leading: 0.75em)
#show table: set text(top-edge: "bounds", bottom-edge: "bounds")
#let boxed(body) = rect(stroke: 0.5pt, inset: 2.5pt, radius: 2pt, fill: rgb("DCEAF7"),
  text(top-edge: "bounds", bottom-edge: "bounds", body))
#let ruled(head) = (x, y) => (left: if x == 1 { 0.4pt }, top: if y == head and y > 0 { 0.4pt })"""


def render(document: Document) -> bytes:
    with needing("pdf", "writing a PDF"):
        import typst
    return bytes(typst.compile(source(document).encode()))


def source(document: Document) -> str:
    parts = [_PREAMBLE]
    for block, following in pairwise([*document.with_title(), None]):
        assert block is not None
        introduces = isinstance(block, Paragraph) and isinstance(following, Grid | Derivation)
        parts.append(f"#block(sticky: true)[{_block(block)}]" if introduces else _block(block))
    return "\n\n".join(parts) + "\n"


def _string(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"#heading(level: {level + 1}, {_string(text)})"
        case Paragraph(inlines):
            return "".join(map(_inline, inlines))
        case Derivation():
            lines = (f"{_row(left)} & {_row(right)}" for left, right in _PAGE.lines(block))
            return "$ " + " \\\n".join(lines) + " $"
        case Grid():
            return "\n\n".join(map(_table, _PAGE.split(block)))
        case Listing(verbatim):
            return "\n\n".join(map(_inline, verbatim))
        case Figure(drawing, caption):
            scale = min(1, 10 * _PAGE.width / drawing.width, 560 / drawing.height)
            data = f'bytes({_string(svg.render(drawing, caption))}), format: "svg"'
            picture = f"image({data}, width: {drawing.width * scale:.0f}pt)"
            return f"#figure({picture}, numbering: none, caption: text(9pt, {_string(caption)}))"


def _inline(inline: Inline) -> str:
    if isinstance(inline, str):
        return f"#{_string(inline)};"
    return " ".join(
        f"${_row(piece)}$" for piece in _PAGE.broken(inline, 0.7 * _PAGE.width) if piece
    )


def _table(grid: Grid) -> str:
    count = len(grid.body[0])
    head, body = (
        ", ".join(f"$display({_row(cell)})$" if cell else "[]" for row in rows for cell in row)
        for rows in (grid.head, grid.body)
    )
    if grid.is_form:
        body = body.replace("[]", "box(width: 5em, height: 1.8em)")
    stroke = "0.4pt" if grid.is_form else f"ruled({len(grid.head)})"
    table = (
        f"table(columns: {count}, stroke: {stroke}, inset: (x: 0.6em, y: 0.45em), align: (x, y) "
        f"=> horizon + if x == 0 {{ left }} else {{ center }}, table.header({head}), {body})"
    )
    return f"#block(breakable: {str(len(grid.body) > 12).lower()}, {table})"


def _row(math: Math) -> str:
    return "".join(map(_part, math)) or '""'


def _part(part: Part) -> str:
    match part:
        case Atom("letter", text):
            letter = (
                f"italic({_string(text.removesuffix(HAT))})" if text[0] != "Σ" else 'upright("Σ")'
            )
            return f"hat({letter})" if text.endswith(HAT) else letter
        case Atom("space" | "gap" as kind):
            return f"#h({0.3 if kind == 'space' else 2}em);"
        case Atom("open" | "close" as kind, text, is_tall):
            bracket = f"stretch(\\{text}, size: #1.8em)" if is_tall else f"\\{text}"
            return f'class("{"opening" if kind == "open" else "closing"}", {bracket})'
        case Atom("sign", "∑"):
            return "scripts(inline(sum))"
        case Atom(kind, text):
            role = {"operator": "binary", "relation": "relation", "comma": "punctuation"}
            sign = {"·": "⋅", "*": "∗"}.get(text, text) if kind != "word" else text
            return f'class("{role.get(kind, "normal")}", upright({_string(sign)}))'
        case Stacked(top, bottom):
            return f"frac({_row(top)}, {_row(bottom)})"
        case Script(base, below, above):
            scripts = (f", {side}: {_row(x)}" for side, x in (("br", below), ("tr", above)) if x)
            return f"attach({_row(base)}{''.join(scripts)})"
        case Radical(body):
            return f"sqrt({_row(body)})"
        case Boxed(body):
            return f"#h(1pt);boxed(#$display({_row(body)})$)#h(1pt);"
