"""A drawing as a TikZ picture."""

from hmm_exact.document.drawing import PALETTE, Box, Drawing, Label, Line, Point, flattened
from hmm_exact.render.tex import escape

_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def render(drawing: Drawing, scale: float = 1) -> str:
    colours = (f"\\definecolor{{hmm{name}}}{{HTML}}{{{code}}}" for name, code in PALETTE.items())
    return "\n".join(
        [
            f"\\begin{{tikzpicture}}[x=1pt, y=-1pt, scale={scale:.3f}, transform shape, inner "
            "sep=0pt]",
            *colours,
            f"\\useasboundingbox (0,0) rectangle {_at((drawing.width, drawing.height))};",
            *(_shape(shape, scale) for shape in flattened(drawing.shapes)),
            "\\end{tikzpicture}",
        ]
    )


def _at(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


def _shape(shape: Line | Box | Label, scale: float) -> str:
    match shape:
        case Line(points, colour, width, is_dashed, is_filled):
            path = " --\n".join(map(_at, points)) if points[50:] else " -- ".join(map(_at, points))
            if is_filled:
                return f"\\fill[hmm{colour}] {path} -- cycle;"
            dashes = ", dashed" if is_dashed else ""
            return (
                f"\\draw[hmm{colour}, line width={width * scale:.2f}pt, line join=round{dashes}] "
                f"{path};"
            )
        case Box(x, y, width, height, fill, outline, line_width, radius):
            border = (
                f", draw=hmm{outline}, line width={line_width * scale:.2f}pt" if outline else ""
            )
            corners = _at((x - width / 2, y - height / 2)), _at((x + width / 2, y + height / 2))
            style = f"fill=hmm{fill}{border}, rounded corners={radius * scale:.1f}pt"
            return f"\\path[{style}] {corners[0]} rectangle {corners[1]};"
        case Label(x, _, text, anchor, colour, size):
            style = (
                f"anchor={_ANCHORS[anchor]}, text=hmm{colour}, "
                f"font=\\fontsize{{{size:g}}}{{{size:g}}}\\selectfont"
            )
            return f"\\node[{style}] at {_at((x, shape.baseline))} {{{escape(text)}}};"
