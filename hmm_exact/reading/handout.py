"""A model from lines as a handout prints them: `P(L|F) = 0.4`, `F -> L: 0.4`, `e_L(6) = 1/2`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple
from unicodedata import normalize

from hmm_exact import limits
from hmm_exact.errors import HMMError, Located, Place, place_of, quoted, suggestion
from hmm_exact.model.names import declared_names, split_words
from hmm_exact.reading.files import lines_of, piece_of
from hmm_exact.reading.handout_tables import take_matrices, take_tables
from hmm_exact.reading.keys import Vocabulary, each_once

_ARROW = r"(?:-{1,2}>|→|⟶)"
_NAME = r"[^\s,;:=(){}|]{1,200}?"
_INDEX = rf"(?:_?\{{[^{{}}]{{1,200}}\}}|_{_NAME})"
STATEMENT = re.compile(
    rf"""(?<![^\s,;$(]) (?:
        (?:[Ppℙ]|(?i:pr|prob)) \s? [(\[]
            (?P<event> (?:[^()\[\]] | \([^()]{{0,9}}\)){{1,450}}) [)\]]
      | (?P<source> {_NAME}) \s* {_ARROW} \s* (?P<target> {_NAME})
      | (?:π|\\?[Pp]i) (?P<start> {_INDEX} | \({_NAME}\) | [^\W_]+)
      | [aAtT] (?P<arc> {_INDEX} | \d\d | \([^()]{{1,400}}\))
      | [eEbB] (?P<emitter> {_INDEX}) \( (?P<symbol> [^()]{{1,200}}) \)
      | [eEbB] \( (?P<given_symbol> [^()|]{{1,200}}) \| (?P<given_emitter> [^()|]{{1,200}}) \)
    ) \s* [=:]""",
    re.VERBOSE,
)
# A line that is not understood is taken for prose, unless it has one of these.
_FORMULA_SIGNS = rf"=|{_ARROW}|\|"
_DATA_SIGNS = r"\d[./,]\d|%|^\w+: *\S"  # which a title above the first statement may have
_BEGINNINGS, _ENDINGS = {"start", "begin", "<s>", "0"}, {"end", "stop", "</s>"}
_SPELLINGS = (
    "Write lines such as P(F) = 1/2, P(L|F) = 0.4, F -> L: 0.4, e_L(6) = 1/2 or X = 2; 6; 6."
)


class _Fact(NamedTuple):
    """`kind` is a key of the model, or `either` for a P(y|x) that does not say which."""

    kind: str
    state: Located
    other: Located | None = None


def handout_keys(text: Located, vocabulary: Vocabulary) -> dict[str, Any]:
    settings, text = take_matrices(text, vocabulary)
    facts: list[tuple[_Fact, Located]] = []
    unread: list[list[Located]] = [[]]  # each run of such lines may hold tables
    continued = None  # the line on which the observations may go on
    for line in map(_plain, lines_of(text)):
        label, value = _setting(line)
        key = vocabulary.find(label) or (
            vocabulary.find(label.rpartition(" ")[2]) if "=" in line else None
        )
        is_continuing, continued = line.place == continued, None
        if statements := list(STATEMENT.finditer(line)):
            facts += _facts(line, statements)
        elif line.endswith("?") and "P(" in line:
            continue  # the exercise's question
        elif key and (value or key == "observations"):
            value = value if key == "observations" else value.strip("{}[]")
            settings.append((piece_of(line, key), piece_of(line, value)))
            continued = _after(line) if key == "observations" else None
        elif is_continuing and not label:
            key, earlier = settings.pop()
            settings.append((key, piece_of(line, f"{earlier} {value}")))
            continued = _after(line)
        else:
            unread[-1].append(line)
            continue
        unread.append([])
    keys, prose = each_once(settings), []
    for lines in filter(None, unread):
        tables, others = take_tables(lines, vocabulary)
        keys = each_once([*keys.items(), *tables])
        prose += others
    numbers = [*facts[:1], *(value for value in keys.values() if not isinstance(value, str))]
    _refuse_data(prose, min(filter(None, map(place_of, numbers)), default=None), vocabulary)
    return _assembled(facts, keys)


def _refuse_data(prose: list[Located], beginning: Place | None, vocabulary: Vocabulary) -> None:
    for line in prose:
        is_title = beginning and line.place and line.place < beginning
        if re.search(_FORMULA_SIGNS, line) or (not is_title and re.search(_DATA_SIGNS, line)):
            hint = suggestion(_setting(line)[0], vocabulary.keys)
            raise HMMError(f"cannot read {quoted(line)}.{hint} {_SPELLINGS}", line)


def _plain(line: Located) -> Located:
    """Without a bullet or a comment, and with a₁₂ as a_12."""
    text = re.sub(r"\s#\s.*|^\s*[-*•]\s", "", line).replace("\\mid", "|")
    return piece_of(
        line, re.sub(r"\b([aebπz])([₀-₉]+)", lambda m: f"{m[1]}_{normalize('NFKC', m[2])}", text)
    )


def _setting(line: str) -> tuple[str, str]:
    """The two sides of `X = 2; 6; 6.` A line that has no label is all value."""
    found = re.match(r"([^=:]{1,60}?)\s*[=:]\s*", line)
    label, value = (found[1], line[found.end() :]) if found else ("", line)
    if timed := re.fullmatch(r"(?i)([xyo])[_({]*[1₁][)}]?", label):  # x1 = 2, x2 = 6
        label, value = timed[1], line
    return label, value.removesuffix(".")


def _after(line: Located) -> Place | None:
    return line.place and line.place._replace(line=(line.place.line or 0) + 1)


def _facts(line: Located, statements: list[re.Match[str]]) -> Iterator[tuple[_Fact, Located]]:
    """In `P(1|F) = ... = P(6|F) = 1/6`, all take the value at the end."""
    if re.search(r"[=|]", lead := line[: statements[0].start()]):
        raise HMMError(f"cannot read {quoted(lead)}. {_SPELLINGS}", line)
    waiting: list[_Fact] = []
    has_dots = False
    ends = [*(statement.start() for statement in statements[1:]), len(line)]
    for statement, end in zip(statements, ends, strict=True):
        fact = _fact(line, statement)
        waiting += [*(_between(waiting[-1], fact) if has_dots else ()), fact]
        value = re.sub(
            r"(\band|\.|\s\([^\W\d]{3}[^()\d]*\))$", "", line[statement.end() : end].strip(" \t,;$")
        ).strip(" \t,;$")
        has_dots = bool(re.fullmatch(r"(\.{2,}|…|⋯|\\[lc]?dots)\s*=", value))
        if value and not has_dots:
            yield from ((each, piece_of(line, value)) for each in waiting)
            waiting = []
    if waiting:
        raise HMMError("a probability is missing at the end of the line.", line)


def _between(first: _Fact, last: _Fact) -> list[_Fact]:
    low, high = first.other or "", last.other or ""
    if first.state != last.state or not (low.isdecimal() and high.isdecimal()):
        raise HMMError("dots can stand for whole numbers only. Write the others out.", first.state)
    limits.within(int(high) - int(low), limits.STATES, "names behind the dots", first.state)
    return [
        first._replace(other=piece_of(first.state, str(n))) for n in range(int(low) + 1, int(high))
    ]


def _fact(line: Located, found: re.Match[str]) -> _Fact:
    def name(text: str) -> Located:
        return piece_of(
            line, re.sub(r"^_?[({](.*)[)}]$|^_(.*)", r"\1\2", text.strip()).strip("'\"‘’“”")
        )

    if found["start"]:
        return _Fact("start", name(found["start"]))
    if found["arc"]:
        return _Fact("arc", name(found["arc"]))
    if found["source"]:
        return _Fact("transitions", name(found["source"]), name(found["target"]))
    if not found["event"]:
        state, symbol = (found[group] or found[f"given_{group}"] for group in ("emitter", "symbol"))
        return _Fact("emissions", name(state), name(symbol))
    if len(arc := re.split(_ARROW, found["event"])) == 2:
        return _Fact("transitions", name(arc[0]), name(arc[1]))
    sides = [side.rpartition("=") for side in re.split("[|∣]", found["event"], maxsplit=1)]
    variables = [variable.strip() for variable, _, _ in sides]
    outcome, *condition = (name(value) for _, _, value in sides)
    times = [
        int(t[1]) for v in variables if (t := re.fullmatch(r"[^\W\d]+[_({]*(\d{1,6})[})]?", v))
    ]
    is_one_chain = len({variable[:1] for variable in variables}) == 1
    if (
        len(times) == len(sides)
        and is_one_chain
        and (times[0] != times[1] + 1 if condition else times[0] > 1)
    ):
        raise HMMError(
            f"P({found['event']}) is neither a start nor one step forwards, so it is no entry of "
            "a model.",
            line,
        )
    if not condition:
        return _Fact("prior" if re.search(r"(?<!\d)[0₀][})]?$", variables[0]) else "start", outcome)
    if not variables[0]:
        return _Fact("either", condition[0], outcome)
    letters = [re.sub(r"(?<=.)[_({]?(t|i|n|\d)\b.*|[_({'′].*", "", v).lower() for v in variables]
    is_transition = (
        letters[0] == letters[1] if letters[1] else letters[0] in ("z", "q", "π", "state", "next")
    )
    return _Fact("transitions" if is_transition else "emissions", condition[0], outcome)


def _assembled(facts: list[tuple[_Fact, Located]], keys: dict[str, Any]) -> dict[str, Any]:
    states: set[str] = {
        fact.state for fact, _ in facts if fact.kind in ("start", "prior", "emissions")
    }
    states |= {
        f.state
        for f, _ in facts
        if f.kind in ("either", "transitions") and f.state.lower() not in _BEGINNINGS
    }
    states |= {
        name for key in ("states", "silent") for name in declared_names(keys.get(key, ()), key)
    }
    states |= {
        name
        for key in ("start", "prior", "transitions", "emissions")
        if isinstance(keys.get(key), dict)
        for name in keys[key]
    }
    seen = keys.get("observations") or ""
    symbols = {
        *declared_names(keys.get("symbols", ()), "symbols"),
        *(split_words(seen, ()) if isinstance(seen, str) else seen),
    }
    symbols |= {fact.other for fact, _ in facts if fact.kind == "emissions" and fact.other}
    repeats = Counter(fact for fact, _ in facts)

    for fact, value in facts:
        kind, state, other = _split_arc(fact.state, states) if fact.kind == "arc" else fact
        if kind == "either" and other in states and (other in symbols or repeats[fact] > 1):
            raise HMMError(
                f"in P({other}|{state}), is {quoted(other)} the next state or a symbol? Write "
                f"{state} -> {other}: ... for the transition, and e_{state}({other}) = ... for "
                "the emission.",
                value,
            )
        if other is not None and kind != "emissions":
            if state not in states and state.lower() in _BEGINNINGS:
                kind, state, other = "start", other, None
            elif other not in states | symbols and other.lower() in _ENDINGS:
                kind, other = "end", None
            elif kind == "either":
                kind = "transitions" if other in states else "emissions"
        row = keys.setdefault(piece_of(state, kind), {})
        if isinstance(row, dict) and other is not None:
            row, state = row.setdefault(state, {}), other
        if not isinstance(row, dict) or state in row:
            raise HMMError("this probability is given twice.", value)
        row[state] = value
    return keys


def _split_arc(index: Located, states: set[str]) -> _Fact:
    """The two states in the index of a_FL."""
    parts = re.split(rf"\s*(?:,|{_ARROW}|\s)\s*", index)
    cuts = [(index[:n], index[n:]) for n in range(1, len(index))]
    known = [(i, j) for i, j in cuts if (i in states or i in _BEGINNINGS) and j in states]
    pairs = [tuple(parts)] if len(parts) == 2 else known or cuts
    if len(pairs) != 1:
        raise HMMError(
            f"which two states are {quoted(index)}? Put a comma between them: a_{{F,L}}.", index
        )
    return _Fact("transitions", piece_of(index, pairs[0][0]), piece_of(index, pairs[0][1]))
