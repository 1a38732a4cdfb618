"""The definitions, by listing every path. This shares no code with the algorithms."""

from collections import Counter
from fractions import Fraction


def first_state(hmm, state):
    if hmm.prior is None:
        return hmm.start[state]
    return sum(hmm.prior[i] * hmm.transitions[i][state] for i in hmm.states)


def beginnings(hmm, seen):
    """{((state, t), ...): probability} for every possible beginning of a path."""
    found = {}

    def extend(cells, probability):
        last, t = cells[-1] if cells else (None, 0)
        for state in hmm.states:
            step = first_state(hmm, state) if last is None else hmm.transitions[last][state]
            if state in hmm.silent:
                cell = state, t
            elif t < len(seen):
                cell = state, t + 1
                step *= 1 if seen[t] is None else hmm.emissions[state][seen[t]]
            else:
                continue
            if step:
                found[*cells, cell] = probability * step
                extend((*cells, cell), probability * step)

    extend((), Fraction(1))
    return found


def whole_paths(hmm, seen):
    """The same for every possible whole path."""
    whole = {}
    for cells, probability in beginnings(hmm, seen).items():
        state, t = cells[-1]
        stop = state not in hmm.silent if hmm.end is None else hmm.end[state]
        if t == len(seen) and stop:
            whole[cells] = probability * stop
    return whole


def states_of(cells):
    return tuple(state for state, _ in cells)


def table(hmm, seen, combine):
    cells = Counter()
    for path, probability in beginnings(hmm, seen).items():
        cells[path[-1]] = combine([cells[path[-1]], probability])
    return cells
