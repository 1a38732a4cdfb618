"""The terminal: its encoding, its width, and a bar for long runs."""

import codecs
import io
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
_SPELLED = {"·": "*", "×": "x", "−": "-", "≈": "~", "→": "->", "′": "'", "…": "...", "∑": "sum"}
_SPELLED |= {"√": "sqrt", "∞": "inf", "\N{COMBINING CIRCUMFLEX ACCENT}": "^"}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """For a console that lacks a character: pi for π, or else an escape."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    name = unicodedata.name(character, "").split()
    greek = name[:1] == ["GREEK"] and (name[-1].lower() if "SMALL" in name else name[-1].title())
    return _SPELLED.get(character) or greek or ascii(character)[1:-1], error.start + 1


def prepare() -> None:
    codecs.register_error("hmm-exact", _spell_out)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="hmm-exact")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def width() -> int:
    if not sys.stdout.isatty():
        return 100
    import shutil

    return max(50, min(shutil.get_terminal_size().columns, 120))


def show(content: str | bytes, is_for_people: bool) -> None:
    """What a program will read is UTF-8, whatever the console's encoding."""
    if is_for_people or not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(str(content))
    else:
        sys.stdout.buffer.write(
            content if isinstance(content, bytes) else content.encode("utf-8", "replace")
        )


def progress(items: Sequence[Item]) -> Iterator[Item]:
    """The items, with a bar on a terminal once the work has taken half a second."""
    started = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - started > 0.5 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task("Working", total=len(items), completed=done)
                for later in items[done:]:
                    yield later
                    bar.advance(task)
            return
        yield item
