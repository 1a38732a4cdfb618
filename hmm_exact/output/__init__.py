"""Models, results and marked sheets in each format.

The functions here take the fields of `Style` as keywords: `latex(best, notation="rabiner")`.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from hmm_exact.document.blocks import Document
from hmm_exact.errors import HMMError, listed, quoted
from hmm_exact.explain import explain, figure
from hmm_exact.explain.style import Style
from hmm_exact.explain.writer import PAGE_ROOM, TERMINAL_ROOM
from hmm_exact.output.saving import write_file

ENDINGS = {
    ".txt": "text",
    ".tex": "latex",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".pdf": "pdf",
    ".json": "json",
    ".svg": "svg",
    ".tikz": "tikz",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".csv": "csv",
}


def _document(thing: Any, style: dict[str, Any], room: int = PAGE_ROOM) -> Document:
    """With `picture`, the document is that picture alone."""
    name = style.pop("picture", None)
    if name is None:
        return explain(thing, Style(**style), room)
    return Document(None, [figure(thing, name, Style(**style))])


def text(thing: Any, *, width: int = 100, room: int = TERMINAL_ROOM, **style: Any) -> str:
    """Plain text. Long work is abridged unless `detail="steps"`."""
    if style.get("picture"):
        raise HMMError("plain text has no pictures. Write one to a file that ends in .svg or .pdf.")
    from hmm_exact.render.text import render

    return render(_document(thing, style | {"pictures": False}, room), width)


def latex(thing: Any, *, document: bool = False, **style: Any) -> str:
    """A fragment to paste, or with `document=True` a whole file for pdflatex."""
    from hmm_exact.render.latex import render

    return render(_document(thing, style), document)


def markdown(thing: Any, **style: Any) -> str:
    from hmm_exact.render.markdown import render

    return render(_document(thing, style))


def html(thing: Any, *, document: bool = True, **style: Any) -> str:
    """One self-contained page, or with `document=False` a fragment."""
    from hmm_exact.render.html import render

    return render(_document(thing, style), document)


def pdf(thing: Any, **style: Any) -> bytes:
    """Needs the extra `pdf`, but no TeX."""
    from hmm_exact.render.pdf import render

    return render(_document(thing, style))


def svg(thing: Any, picture: str | None = None, **style: Any) -> str:
    """One picture: `trellis`, `diagram`, `posterior`, `likelihood` and so on."""
    from hmm_exact.render.svg import render

    return render(*figure(thing, picture, Style(**style))) + "\n"


def tikz(thing: Any, picture: str | None = None, **style: Any) -> str:
    """One picture, as a `tikzpicture`."""
    from hmm_exact.render.tikz import render

    return render(figure(thing, picture, Style(**style)).drawing) + "\n"


def to_json(thing: Any, *, detail: str = "auto", **_: Any) -> str:
    """Every number as a string, in full. Notation and number form do not apply."""
    from hmm_exact.output.data import json_text

    return json_text(thing, detail)


def to_yaml(thing: Any, **_: Any) -> str:
    """A model file, from a model or from a result that holds a new one."""
    from hmm_exact.output.model_file import model_file

    return model_file(thing)


def to_csv(thing: Any, **_: Any) -> str:
    """The marks of a class, with a row for each sheet."""
    from hmm_exact.output.marks import marks_csv

    return marks_csv(thing)


def in_format(thing: Any, format: str, is_file: bool = True, **style: Any) -> str | bytes:
    writers: dict[str, Callable[..., str | bytes]] = {
        "text": partial(text, room=PAGE_ROOM if is_file else TERMINAL_ROOM),
        "latex": partial(latex, document=is_file),
        "markdown": markdown,
        "html": html,
        "pdf": pdf,
        "svg": svg,
        "tikz": tikz,
        "json": to_json,
        "yaml": to_yaml,
        "csv": to_csv,
    }
    return writers[format](thing, **style)


def format_of(path: str | os.PathLike[str]) -> str:
    ending = os.path.splitext(path)[1].lower()
    if ending not in ENDINGS:
        raise HMMError(
            f"the ending of {quoted(path)} names no format. Use {listed(ENDINGS, 'or')}."
        )
    return ENDINGS[ending]


def save(thing: Any, path: str | os.PathLike[str], **style: Any) -> None:
    """Write in the format that the file's ending names, completely or not at all."""
    write_file(path, in_format(thing, format_of(path), **style))
