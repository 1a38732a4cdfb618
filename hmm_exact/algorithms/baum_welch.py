"""A round of Baum-Welch, in which every path counts as much as it is probable."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import mul
from typing import Any

from hmm_exact.algorithms.impossible import undefined
from hmm_exact.algorithms.posterior import Posterior
from hmm_exact.algorithms.training_densities import Occupancy
from hmm_exact.algorithms.training_round import Round
from hmm_exact.algorithms.weights import named
from hmm_exact.numbers.arithmetic import Value, precisely, product, ratio, total
from hmm_exact.numbers.expressions import Expression, Name, sum_of
from hmm_exact.numbers.trace import Rules, tag, tagged, tagged_rules


class SoftRound(Round):
    @cached_property
    def posteriors(self) -> list[Posterior]:
        found = [Posterior(self.hmm, sequence) for sequence in self.sequences]
        for posterior in found:
            if not posterior.total:
                raise undefined("training", self.hmm, posterior.observations)
        return found

    @cached_property
    def uses(self) -> Mapping[Name, Value]:
        shares = defaultdict(list)
        for posterior in self.posteriors:
            with precisely():
                for entry, joint in _joint_uses(posterior).items():
                    shares[entry].append(ratio(joint, posterior.total))
        vars(self).setdefault("likelihood", product(p.likelihood for p in self.posteriors))
        return {entry: total(values) for entry, values in shares.items()}

    def _each(self) -> Iterator[tuple[tuple[str, ...], Posterior]]:
        return zip(self.labels, self.posteriors, strict=True)

    def uses_working(self, entry: Name) -> Expression:
        return sum_of(
            tagged(term, posterior.rules, *label)
            for label, posterior in self._each()
            for term in _terms(posterior, entry)
        )

    def occupancy(self, state: str) -> Iterator[Occupancy]:
        for label, posterior in self._each():
            for t, frame in enumerate(posterior.observations, 1):
                if isinstance(frame, tuple):
                    weight = tagged(posterior.table.reference(state, t), posterior.rules, *label)
                    yield Occupancy(weight, frame, t, label)

    @cached_property
    def rules(self) -> Rules:
        if len(self.sequences) == 1:
            return {**self.posteriors[0].rules, **super().rules}
        parts = {label[0]: posterior.rules for label, posterior in self._each()}
        return {**tagged_rules(parts), **super().rules}

    def names(self) -> Iterator[Name]:
        for label, posterior in self._each():
            yield from (tag(name, *label) for name in posterior.names() if name.kind != "decoded")
        yield from super().names()


def _joint_uses(posterior: Posterior) -> dict[Name, Any]:
    """The expected uses of each entry times P(x), in the sweep's numbers."""
    ahead, behind, hmm = posterior.forward, posterior.backward, posterior.hmm
    w, index, times = ahead.w, hmm.index, ahead.times()
    moving = times if w.silent else times[:-1]
    leaving = list(zip(*map(ahead.column, moving), strict=True))
    onward = list(zip(*map(behind.onward, moving), strict=True))
    uses: dict[Name, Any] = {}
    for i, j in w.pairs if moving else ():
        flow = sum(map(mul, leaving[index[i]], onward[index[j]]))
        uses[Name("transition", (i, j))] = w.transition(i, j) * flow
    for state, start, rest, last, end in zip(
        hmm.states, w.start, behind.onward(0), ahead.column(times[-1]), w.end, strict=True
    ):
        uses |= {Name("start", (state,)): start * rest, Name("end", (state,)): last * end}
    seen_at = defaultdict(list)
    for t, seen in enumerate(posterior.observations, 1):
        if isinstance(seen, str):
            seen_at[seen].append(list(map(mul, ahead.column(t), behind.column(t))))
    for symbol, joints in seen_at.items():
        for state, cells in zip(hmm.states, zip(*joints, strict=True), strict=True):
            uses[Name("emission", (state, symbol))] = sum(cells)
    return uses


def _terms(posterior: Posterior, entry: Name) -> list[Expression]:
    """The posteriors that add up to the expected uses of an entry."""
    hmm, state, length = posterior.hmm, entry.of[0], len(posterior.observations)
    if entry.kind == "transition":
        moments = posterior.pair_times(*entry.of) if hmm.transitions[state][entry.of[1]] else ()
        return [posterior.pairs.reference(*entry.of, t) for t in moments]
    if entry.kind == "emission":
        times = [t for t, seen in enumerate(posterior.observations, 1) if seen == entry.of[1]]
        return [posterior.table.reference(state, t) for t in times]
    if not hmm.silent:
        return [posterior.table.reference(state, 1 if entry.kind == "start" else length)]
    w, k = named(hmm), hmm.index[state]
    if entry.kind == "start":
        return [posterior.over_likelihood(w.start[k] * posterior.backward.onward_working(0)[k])]
    return [posterior.over_likelihood(posterior.forward.table.reference(state, length) * w.end[k])]
