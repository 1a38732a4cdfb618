"""A model from a file, from text in any of its forms, or from a built-in example's name."""

import os
import re
from collections.abc import Mapping
from pathlib import Path as FilePath
from typing import Any

from hmm_exact.errors import HMMError, Located, Place, blaming, listed, quoted, suggestion, unknown
from hmm_exact.model import HMM
from hmm_exact.model.build import KEYS
from hmm_exact.model.names import declared_names, is_list
from hmm_exact.reading.files import Path, cleaned, read_file, source_of
from hmm_exact.reading.keys import Vocabulary, each_once
from hmm_exact.reading.yaml_tree import read_yaml

_EXAMPLES = FilePath(__file__).parent.parent / "example_models"
MODEL_KEYS = Vocabulary(
    ["by_column", *(key for key in KEYS if key != "transitions"), "transitions"],
    dict.fromkeys(("initial", "initial_state", "starting", "begin", "pi", "π"), "start")
    | dict.fromkeys(
        ("observation_probabilities", "observation_matrix", "output", "sensor_model"), "emissions"
    )
    | dict.fromkeys(("obs", "sequence", "rolls", "x"), "observations")
    | {
        "unnormalized": "unnormalised",
        "alphabet": "symbols",
        "hidden_states": "states",
        "stop": "end",
        "transition_model": "transitions",
    },
)
_HANDOUT_KEYS = Vocabulary(
    MODEL_KEYS.keys,
    {**MODEL_KEYS.synonyms, **dict.fromkeys("yo", "observations")}
    | {"s": "states", "q": "states", "v": "symbols"},
)


def examples() -> list[str]:
    """The names of the built-in models."""
    return sorted(path.stem for path in _EXAMPLES.glob("*.yaml"))


def example_text(name: str) -> Located:
    if name not in examples():
        raise unknown("example", name, examples())
    return Located((_EXAMPLES / f"{name}.yaml").read_text("utf-8"), Place(name))


def model_text(source: Path) -> Located:
    """The text of the file if there is one, and otherwise of the example of that name."""
    name = os.fspath(source)
    if name.lower() in examples() and not os.path.isfile(name):
        return example_text(name.lower())
    if name != "-" and not os.path.lexists(name):
        raise HMMError(
            f"there is no file or example called {quoted(name)}.{suggestion(name, examples())} "
            f"The examples are {listed(examples(), most=24)}."
        )
    return read_file(source)


def load(source: Path) -> HMM:
    """The model in a file, or the built-in example of that name. Handout lines are read as such."""
    if isinstance(source, str) and re.search(r"\n|\) *=|->", source) and not os.path.exists(source):
        return loads(source)
    return read_model(model_text(source))


def loads(text: str, source: str = "the model") -> HMM:
    """The model in a piece of text: YAML, JSON, handout lines or tables."""
    return read_model(cleaned(text, source))


def looks_like_tables(text: Located, vocabulary: Vocabulary) -> bool:
    suffix = os.path.splitext(source_of(text))[1].lower()
    if suffix in (".yaml", ".yml", ".json", ".csv", ".tsv"):
        return suffix in (".csv", ".tsv")
    if re.search(r"(?m)^ *\|.*\| *$|^[ :]*-[-: ]*\|[-|: ]*$", text):
        return True
    keyed = re.findall(r"""(?m)^[ \t{"']*([\w -]{1,30})["']?:""", text)
    return not any(map(vocabulary.find, keyed))


def read_model(text: Located) -> HMM:
    with blaming(text):
        keys = MODEL_KEYS.canonical(_tree(text), "a model")
        if not keys:
            raise HMMError(
                "there is no model here. `hmm-exact examples casino` prints one to start from."
            )
        for key in _by_column(keys.pop("by_column", None)):
            keys[key] = _transposed(keys.get(key), key)
        seen = keys.get("observations")
        if isinstance(seen, list) and "null" in seen and "'null'" not in str(keys.get("emissions")):
            keys["observations"] = [None if item == "null" else item for item in seen]
        return HMM(**keys)


def _tree(text: Located) -> Any:
    if not source_of(text).lower().endswith((".yaml", ".yml", ".json")) and text.strip():
        is_yaml = re.search(
            r"""(?im)^[ \t{"']*transitions["']?:\s*(#.*\s*)*([-{\[]|[^\s(>]+:\s)""", text
        )
        if not is_yaml and re.search(
            r"\) *[=:]|\] *=|->|→|_\S+ *=|= *[(\[{n]", re.sub(r"(?m)^\s*#.*", "", text)
        ):
            from hmm_exact.reading.handout import STATEMENT, handout_keys
            from hmm_exact.reading.handout_tables import take_matrices

            if STATEMENT.search(text) or take_matrices(text, _HANDOUT_KEYS)[0]:
                return handout_keys(text, _HANDOUT_KEYS)
        if not is_yaml and looks_like_tables(text, MODEL_KEYS):
            from hmm_exact.reading.grids import read_sections
            from hmm_exact.reading.model_tables import model_keys

            return each_once(model_keys(read_sections(text, MODEL_KEYS)))
    return read_yaml(text)


def _by_column(given: Any) -> list[str]:
    tables = ["transitions", "emissions"]
    for name in (names := declared_names(given or (), "by_column")):
        if name.lower() not in tables:
            raise unknown("table", name, tables)
    return [name.lower() for name in names]


def _transposed(table: Any, key: str) -> Any:
    rows: list[Any] = (
        list(table.values()) if isinstance(table, Mapping) else table if is_list(table) else [None]
    )
    if isinstance(table, Mapping) and all(isinstance(row, Mapping) for row in rows):
        states = dict.fromkeys(state for row in rows for state in row)
        return {k: {name: row[k] for name, row in table.items() if k in row} for k in states}
    if is_list(table) and all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        return [list(column) for column in zip(*rows, strict=True)]
    raise HMMError(
        f"to run by column, {key} must be all mappings, or all lists of one length.", table
    )


def read_values(text: str) -> dict[str, str]:
    """Values for parameters, from `p=1/3, q=0.2`."""
    values = {}
    for setting in filter(str.strip, re.split(r"[,;]\s*(?=[^\W\d]\w*\s*=)", text)):
        name, sign, value = setting.partition("=")
        if not sign or name.strip() in values:
            raise HMMError(
                f"give each parameter once, with its value: p=1/3, not {quoted(setting)}."
            )
        values[name.strip()] = value.strip()
    return values
