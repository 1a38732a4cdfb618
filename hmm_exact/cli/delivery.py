"""Sending an answer to the terminal or to a file."""

import os
import sys
from argparse import Namespace
from typing import Any

from hmm_exact.cli import console
from hmm_exact.cli.inputs import input_files, style_of
from hmm_exact.errors import HMMError, quoted
from hmm_exact.output import ENDINGS, format_of, in_format
from hmm_exact.output.saving import refuse_inputs, write_file


def chosen_format(arguments: Namespace) -> str:
    given, path = arguments.format, arguments.output
    if not path:
        return given or ("svg" if arguments.picture else "text")
    refuse_inputs(path, input_files(arguments))
    by_ending = ENDINGS.get(os.path.splitext(path)[1].lower())
    if given and by_ending not in (None, "text", given):
        raise HMMError(f"--format {given} does not go with the ending of {quoted(path)}.")
    return given or format_of(path)


def deliver(thing: Any, arguments: Namespace) -> None:
    format, style = chosen_format(arguments), style_of(arguments)
    if arguments.output:
        write_file(arguments.output, in_format(thing, format, **style))
        return
    if format == "pdf" and sys.stdout.isatty():
        raise HMMError("a PDF needs a file: add -o solution.pdf.")
    if format == "text":
        style["width"] = console.width()
    is_for_people = format == "text" and arguments.command != "sample"
    console.show(in_format(thing, format, is_file=False, **style), is_for_people)


def deliver_text(text: str, path: str | None) -> None:
    """Text that is meant to be edited, and so never replaces a file."""
    if path:
        write_file(path, text, overwrite=False)
    else:
        console.show(text, is_for_people=False)
