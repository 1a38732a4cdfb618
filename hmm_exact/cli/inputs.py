"""From the words of a command to a model, its observations and a style."""

import os
import re
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from hmm_exact.errors import HMMError, Located, blaming, quoted
from hmm_exact.explain.notation import Notation
from hmm_exact.model import HMM, Observations
from hmm_exact.reading.files import read_file
from hmm_exact.reading.models import model_text, read_model, read_values
from hmm_exact.reading.yaml_tree import read_yaml

_STYLE = ("detail", "numbers", "digits", "time", "picture", "pictures", "round")


def model_of(arguments: Namespace, text: Located | None = None) -> HMM:
    hmm, values = (
        read_model(text or model_text(arguments.model)),
        read_values(",".join(arguments.set)),
    )
    return hmm.with_values(**values) if values else hmm


def sequences_of(
    arguments: Namespace, hmm: HMM, by_line: bool = False
) -> list[tuple[str, Observations | None]]:
    """Each sequence with its name. None stands for the model's own."""
    words, text, file = (getattr(arguments, key, None) for key in ("words", "observations", "file"))
    if sum(map(bool, (words, text, file))) > 1:
        raise HMMError(
            "give the observations in one way: after the model, by --observations, or by --from."
        )
    if file or (words == ["-"] and "-" not in hmm.symbols):
        from hmm_exact.reading.sequences import read_sequences

        return list(read_sequences(hmm, read_file(file or "-"), by_line))
    if words and all(word in hmm.symbols for word in words):
        return [("", hmm.read(words))]
    if words and len(words) == 1 and os.path.isfile(words[0]):
        with blaming(
            None, f"to read the file {quoted(words[0])}, put --from before it. As observations"
        ):
            return [("", hmm.read(words[0]))]
    given = " ".join(words) if words else text
    return [("", None if given is None else hmm.read(given))]


def sequence_of(arguments: Namespace, hmm: HMM) -> Observations | None:
    (_, sequence), *others = sequences_of(arguments, hmm)
    if others:
        raise HMMError(
            f"`{arguments.command}` takes one sequence, but the file has {len(others) + 1}."
        )
    return sequence


def style_of(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    style = {key: given[key] for key in _STYLE if given.get(key) is not None}
    if "digits" in style and "numbers" not in style:
        style["numbers"] = "decimal"
    if notation := given.get("notation"):
        is_file = os.path.isfile(notation) or "." in notation
        style["notation"] = _notation_file(read_file(notation)) if is_file else Notation(notation)
    if cell := given.get("cell"):
        found = re.fullmatch(r"(.+?)[ ,:(]+(\d{1,9})\)?", cell.strip())
        if not found:
            raise HMMError(f"--cell takes a state and a time, such as L,3, not {quoted(cell)}.")
        style["cell"] = found[1], int(found[2])
    return style


def _notation_file(text: Located) -> Notation:
    with blaming(text):
        changes = read_yaml(text)
        if not isinstance(changes, dict):
            raise HMMError(
                "a notation file has lines such as `base: rabiner` and `viterbi: V_t(i)`."
            )
        return Notation(
            **{Located(key.lower(), key.place): value for key, value in changes.items()}
        )


def input_files(arguments: Namespace) -> Iterable[str]:
    given = vars(arguments)
    singles = (given.get(key) for key in ("model", "file", "data", "notation"))
    return filter(None, [*singles, *given.get("models", ()), *given.get("sheets", ())])
