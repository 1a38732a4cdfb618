"""Questions about a free parameter: where the best path changes, and its most likely value."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from hmm_exact.algorithms.maximum_likelihood import MaximumLikelihood
from hmm_exact.algorithms.parameter import value_at
from hmm_exact.algorithms.viterbi_ranges import Interval, ViterbiRanges
from hmm_exact.document import maths as m
from hmm_exact.document.blocks import Block, Derivation, Equation, Figure, Grid, Heading
from hmm_exact.document.maths import Atom, Math
from hmm_exact.document.typeset import added, as_typed, exactly, raised, typeset
from hmm_exact.errors import listed
from hmm_exact.explain.forward import summed_table
from hmm_exact.explain.problem import pictures, statement, titled
from hmm_exact.explain.steps import chained
from hmm_exact.explain.writer import Report, Writer
from hmm_exact.model import HMM
from hmm_exact.numbers.arithmetic import Value, as_decimal, is_formula
from hmm_exact.numbers.expressions import Name, Number
from hmm_exact.numbers.roots import Root
from hmm_exact.pictures.charts import line_chart


def _letter(name: str) -> Math:
    return as_typed(Number(0, name)) or ()


def _root(root: Root, w: Writer) -> Math:
    """Exactly if that is short enough to write, or else as a rounded decimal."""
    expression = root.expression()
    if expression is None or max(map(abs, root.coefficients)) > 10**30:
        return w.numbers.rounded(root.approximate)
    return typeset(expression)


def _equals(left: Math, root: Root, w: Writer) -> Equation:
    return chained(left, [_root(root, w), w.numbers.rounded(root.rational or root.approximate)])


def _defined(root: Root, letter: Math, w: Writer) -> Iterator[Block]:
    """What a rounded root stands for."""
    if root.expression() is None:
        powers = [
            (),
            letter,
            *(raised(letter, m.number(n)) for n in range(2, len(root.coefficients))),
        ]
        terms = [
            exactly(c) + power for c, power in zip(root.coefficients, powers, strict=True) if c
        ]
        yield w.say(
            "Exactly, {} is the root of {} at that place.", w.marked(_root(root, w)), added(terms)
        )


def _factored(value: Value) -> Math:
    return typeset(value.factored()) if is_formula(value) else exactly(value)


def _samples(
    hmm: HMM, formula: Value, low: Root, high: Root, count: int
) -> list[tuple[float, Value]]:
    start, stop = (Fraction(end.approximate).limit_denominator(10**6) for end in (low, high))
    points = (start + (stop - start) * Fraction(n, count) for n in range(count + 1))
    return [(float(point), value_at(hmm, formula, point)) for point in points]


def _chart(
    curves: list[list[tuple[float, Value]]],
    marks: list[tuple[float, Value]],
    x: str,
    y: str,
    caption: str,
) -> Figure:
    """The values are scaled by a power of ten, since they may be too small for floats."""
    power = as_decimal(max(value for curve in curves for _, value in curve) or 1).adjusted()
    power = power if power < -3 else 0

    def scaled(points: list[tuple[float, Value]]) -> list[tuple[float, float]]:
        return [(at, float(Fraction(value) / Fraction(10) ** power)) for at, value in points]

    unit = f", in units of 1e{power}" if power else ""
    return line_chart(list(map(scaled, curves)), x, y + unit, caption, scaled(marks))


def ranges_report(result: ViterbiRanges, w: Writer) -> Report:
    letter = _letter(result.parameter)

    def span(piece: Interval) -> Math:
        ends = [w.marked(_root(end, w)) for end in (piece.low, piece.high)]
        return m.joined(m.relation("<"), [ends[0], letter, ends[1]])

    def chart() -> Figure:
        curves = [_samples(result.hmm, p.probability, p.low, p.high, 24) for p in result.intervals]
        caption = "The best path's probability; dots mark where the path changes"
        return _chart(
            curves, [curve[0] for curve in curves[1:]], result.parameter, "probability", caption
        )

    def working() -> Iterator[Block]:
        yield from statement(result.hmm, result.observations, w)
        if w.shows_steps:
            yield Heading("The paths that are ever best")
            yield w.say(
                "Each path's probability is a formula in {}. Viterbi's max keeps the larger of "
                "two, which changes where they cross. Values of {} that make an entry negative "
                "are excluded.",
                letter,
                letter,
            )
            for name in result.names():
                step = result.step(name)
                yield w.say("Along {}:", " ".join(result.intervals[int(name.of[0]) - 1].path or ()))
                yield Derivation(
                    [
                        chained(
                            w.notation.name(name),
                            [*w.steps.stages(step)[:2], _factored(step.value)],
                        )
                    ]
                )
            yield from _crossings(result, letter, w)
        yield from w.figure(chart)

    def answer() -> Iterator[Block]:
        for piece in result.intervals:
            ties = (
                f" It is one of {piece.path_count:,} that tie throughout."
                if piece.path_count > 1
                else ""
            )
            found = (
                f"the best path is {' '.join(piece.path)}."
                if piece.path
                else "no path is possible."
            )
            yield w.say("For {}, {}", span(piece), found + ties)
            yield Derivation(
                [chained(w.notation.name(Name("probability")), [_factored(piece.probability)])]
            )
        for value, paths, count, probability in result.boundaries:
            named = listed(" ".join(path) for path in paths)
            if not paths:
                found = "no path is possible"
            elif count == 1:
                found = f"the best path is {named}"
            else:
                found = (
                    f"{named} tie"
                    if count in (None, len(paths))
                    else f"{count:,} paths tie, among them {named}"
                )
            left, stages = _equals(letter, value, w)
            yield w.say(
                "At {}, {}, with probability {}.",
                left + m.joined((), stages),
                found,
                w.marked(_root(probability, w)),
            )
            yield from _defined(value, letter, w)

    drawn = {"probability": chart, **pictures(result.hmm, w)}
    return Report(
        titled(f"Viterbi for every {result.parameter}", result.hmm), working(), answer(), drawn
    )


def _crossings(result: ViterbiRanges, letter: Math, w: Writer) -> Iterator[Block]:
    for n, (left, right) in enumerate(zip(result.intervals, result.intervals[1:], strict=False), 1):
        if left.high == right.low:
            joints = [w.notation.name(Name("joint", (str(k),))) for k in (n, n + 1)]
            yield w.say("Paths {} and {} change places where their difference is 0:", n, n + 1)
            difference = chained(
                joints[0] + m.operator("−") + joints[1],
                [_factored(left.probability - right.probability)],
            )
            yield Derivation([difference, _equals(letter, left.high, w)])


def maximum_report(result: MaximumLikelihood, w: Writer) -> Report:
    hmm, letter = result.hmm, _letter(result.parameter)
    function = (Atom("letter", "L"), *m.bracketed(letter))
    slope = (Atom("letter", "L"), Atom("sign", "′"), *m.bracketed(letter))
    chart = partial(_likelihood_chart, result)

    def working() -> Iterator[Block]:
        yield from statement(hmm, result.observations, w)
        yield from summed_table(result, result.forward.sweep, result.likelihood, w)
        yield Heading("The likelihood and its derivative")
        yield from w.derive(result, [Name("likelihood")] * w.shows_steps)
        yield Derivation(
            [
                chained(left, [exactly(value), _factored(value)])
                for left, value in ((function, result.likelihood), (slope, result.derivative))
            ]
        )
        yield Heading("Candidates")
        yield w.say(
            "The maximum lies where the derivative is 0, or at an end of the range in which no "
            "entry is negative."
        )
        body = [
            [
                w.marked(_root(value, w)),
                m.words("an end of the range" if is_end else "the derivative is 0"),
                w.marked(_root(likelihood, w)),
                w.marked(w.numbers.rounded(likelihood.rational or likelihood.approximate)),
            ]
            for value, likelihood, is_end in result.candidates
        ]
        yield Grid([[letter, (), function, m.words("as a decimal")]], body)
        yield from w.figure(chart)

    def answer() -> Iterator[Block]:
        if not result.best:
            yield w.say(
                "The likelihood does not depend on {}, so every allowed value is as good as any.",
                letter,
            )
        else:
            yield w.say(
                "The likelihood is greatest at"
                + (" each of these, a tie:" if result.best[1:] else ":")
            )
        yield Derivation(
            [
                *(_equals(letter, best, w) for best in result.best),
                _equals(function, result.maximum, w),
            ]
        )
        for best in result.best:
            yield from _defined(best, letter, w)

    return Report(
        titled("Maximum likelihood", hmm),
        working(),
        answer(),
        {"likelihood": chart, **pictures(hmm, w)},
    )


def _likelihood_chart(result: MaximumLikelihood) -> Figure:
    curves = [_samples(result.hmm, result.likelihood, *ends, 80) for ends in result.allowed]
    marks = [(float(best.approximate), result.maximum.approximate) for best in result.best]
    return _chart(
        curves, marks, result.parameter, "likelihood", "The likelihood, with its maximum marked"
    )
