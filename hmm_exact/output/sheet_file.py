"""An answer sheet as a YAML file, with a cell a line so that no cell needs quotes."""

from collections.abc import Mapping, Sequence
from typing import Any

from hmm_exact.errors import unknown
from hmm_exact.model import HMM, Observations
from hmm_exact.model.names import declared_names
from hmm_exact.numbers.expressions import Name
from hmm_exact.output.model_file import flow, observation_list
from hmm_exact.reading.keys import FORMAT

PARTS = {
    "viterbi": ("viterbi", "pointer", "path", "probability"),
    "forward": ("forward", "likelihood"),
    "backward": ("backward", "likelihood"),
    "posterior": ("forward", "backward", "likelihood", "posterior"),
    "filter": ("predicted", "filter"),
}
"""What each question asks a student to fill in."""
SINGLES = {"path": "the best path", "probability": "of the best path", "likelihood": "P(x)"}


def kinds_asked(questions: Any) -> list[str]:
    names = declared_names(questions, "the tables")
    for name in names:
        if name not in PARTS:
            raise unknown("table", name, PARTS)
    kinds = [kind for name in names for kind in PARTS[name]]
    return list(dict.fromkeys(reversed(kinds)))[::-1]


def template(hmm: HMM, observations: Any = None, tables: Any = "viterbi") -> str:
    """A blank answer sheet for the problem."""
    return sheet_file(hmm, hmm.read(observations), kinds_asked(tables), {})


def sheet_file(hmm: HMM, observations: Observations, kinds: Sequence[str], answers: Mapping[Name, Any]) -> str:
    def cell(name: Name, remark: str) -> str:
        written = "" if answers.get(name) is None else f" {flow(answers[name])}"
        return f"{written:<24} # {remark}"

    lines = [
        "# Write each answer before the # of its line: 1/2 * 1/6, or 1/12, or 0.083. Leave any blank.",
        f"format: {FORMAT}",
        f"observations: {flow(observation_list(observations))}",
    ]
    for kind in kinds:
        if kind in SINGLES:
            lines.append(f"{kind}:{cell(Name(kind), SINGLES[kind])}")
            continue
        lines.append("pointers:  # the best previous state; 0 at t = 1" if kind == "pointer" else f"{kind}:")
        for state in hmm.states:
            lines.append(f"  {flow(state)}:")
            lines += (f"    -{cell(Name(kind, (state,), t), f't = {t}')}" for t in range(1, len(observations) + 1))
    return "\n".join(lines) + "\n"
