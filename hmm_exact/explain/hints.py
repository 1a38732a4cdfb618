"""Hints for one step, which grow from the formula to the numbers to the answer."""

from hmm_exact.document import maths as m
from hmm_exact.document.blocks import Block, Derivation
from hmm_exact.explain.feedback import step_line
from hmm_exact.explain.steps import chained
from hmm_exact.explain.writer import Writer
from hmm_exact.numbers.expressions import ArgMax, Expression, Max, Name
from hmm_exact.tutor.answer_key import AnswerKey


def hints(key: AnswerKey, name: Name, w: Writer) -> list[Block]:
    if name.kind == "path":
        path = key.viterbi.path
        return [
            w.say("Start from the best cell of the last column, and follow the pointers back."),
            w.say("The path ends in {}.", path[-1])
            if path
            else w.say("Is any cell of the last column above 0?"),
            w.say("The best path is {}.", " ".join(path))
            if path
            else w.say("No path is possible."),
        ]
    expression: Expression = key.expression(name)
    prefix = m.word("arg") if isinstance(expression, ArgMax) else ()
    shown = Max(expression.operands) if prefix else expression
    stages = prefix + w.steps.formula(shown), prefix + w.steps.written(shown)
    return [
        *(Derivation([chained(w.notation.name(name), [s])]) for s in stages),
        step_line(name, expression, w),
    ]
