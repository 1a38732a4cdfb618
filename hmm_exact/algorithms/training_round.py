"""One round of training: count how the model explains the data, then divide."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from typing import Any

from hmm_exact.algorithms.estimate import ENTRY_KINDS, Estimate, Labelled, renamed, tally
from hmm_exact.algorithms.forward import forward
from hmm_exact.algorithms.impossible import undefined
from hmm_exact.algorithms.posterior import Posterior
from hmm_exact.algorithms.result import Result
from hmm_exact.algorithms.training_densities import DensityEstimate, Occupancy
from hmm_exact.algorithms.viterbi import Viterbi, viterbi
from hmm_exact.algorithms.weights import named
from hmm_exact.model import HMM, Observations
from hmm_exact.numbers.arithmetic import Value, precisely, product, ratio, total
from hmm_exact.numbers.expressions import ONE, ZERO, Expression, Name, Number, Reference, sum_of
from hmm_exact.numbers.trace import Rules, tag, tagged_rules


@dataclass(frozen=True, repr=False)
class Round(Result):
    """What `hmm` becomes. A subclass says how the uses of each entry are counted."""

    hmm: HMM
    sequences: Sequence[Observations]
    keep: frozenset[str]

    answer_keys = ("likelihood",)

    @property
    def exact(self) -> bool:
        return self.hmm.exact

    @cached_property
    def likelihood(self) -> Value:
        """P(all sequences), before the round."""
        return product(forward(self.hmm, sequence).likelihood for sequence in self.sequences)

    @cached_property
    def uses(self) -> Mapping[Name, Value]:
        raise NotImplementedError

    def uses_working(self, entry: Name) -> Expression:
        raise NotImplementedError

    def occupancy(self, state: str) -> list[Occupancy]:
        """Each frame, with the weight that it has for this state."""
        raise NotImplementedError

    @cached_property
    def old(self) -> dict[Name, Expression]:
        """The entries that this round estimates. One that was left out is 0, and stays 0."""
        hmm, old = self.hmm, dict[Name, Expression]()
        if "start" not in self.keep:
            kind, row = ("start", hmm.first) if hmm.prior is None else ("prior", hmm.prior)
            old |= {Name(kind, (state,)): entry for state, entry in row.written.items()}
        for i, row in hmm.transitions.items() if "transitions" not in self.keep else ():
            old |= {Name("transition", (i, j)): entry for j, entry in row.written.items()}
            if hmm.end is not None and i in hmm.end.written:
                old[Name("end", (i,))] = hmm.end.entry(i)
        for k, row in hmm.emissions.items() if "emissions" not in self.keep else ():
            old |= {Name("emission", (k, symbol)): entry for symbol, entry in row.written.items()}
        return old

    def _opening(self, name: Name) -> Expression:
        """A transition's share of the starts in its target, where it leads out of the prior."""
        (i, j), w = name.of, named(self.hmm)
        assert self.hmm.prior is not None
        starts = Reference(Name("count_start", (j,)), self.uses.get(Name("start", (j,)), 0))
        prior = w.convert(Name("prior", (i,)), self.hmm.prior.entry(i))
        return starts * prior * w.transition(i, j) / w.start[self.hmm.index[j]]  # type: ignore[no-any-return]

    @cached_property
    def _openings(self) -> dict[Name, list[Reference]]:
        shares, hmm = defaultdict(list), self.hmm
        for i, j in named(hmm).pairs if hmm.prior is not None else ():
            if hmm.prior and hmm.prior[i] and hmm.transitions[i][j]:
                name = Name("opening", (i, j))
                for entry in Name("prior", (i,)), Name("transition", (i, j)):
                    shares[entry].append(Reference(name, self._opening(name).value))
        return shares

    @cached_property
    def estimate(self) -> Estimate:
        counts = dict(self.uses)
        for entry, shares in self._openings.items():
            counts[entry] = total([counts.get(entry, 0), *(share.value for share in shares)])
        return Estimate(list(self.old), counts, fallback=self.old)

    @cached_property
    def densities(self) -> DensityEstimate | None:
        if not self.hmm.densities or "emissions" in self.keep:
            return None
        return DensityEstimate(self.hmm, {k: self.occupancy(k) for k in self.hmm.emitting})

    def empty_rows(self) -> list[Name]:
        """The distributions that the data never uses, and that stay as they are."""
        unvisited = self.densities.unvisited if self.densities else []
        return self.estimate.empty_rows + [Name("total_emission", (state,)) for state in unvisited]

    def new_keys(self) -> dict[str, Any]:
        return self.estimate.keys() | (
            {"densities": self.densities.keys()} if self.densities else {}
        )

    def _count_working(self, name: Name) -> Expression:
        entry = name._replace(kind=name.kind.removeprefix("count_"))
        own = ZERO if entry.kind == "prior" else self.uses_working(entry)
        return sum_of([*self._openings.get(entry, ()), own])

    @cached_property
    def rules(self) -> Rules:
        return {
            **{f"count_{kind}": self._count_working for kind in ENTRY_KINDS},
            **self.estimate.rules,
            **(self.densities.rules if self.densities else {}),
            "opening": self._opening,
        }

    def count_names(self) -> Iterator[Name]:
        openings = dict.fromkeys(s.name for shares in self._openings.values() for s in shares)
        yield from dict.fromkeys(Name("count_start", name.of[1:]) for name in openings)
        yield from openings
        yield from (renamed("count", entry) for entry in self.old)

    def names(self) -> Iterator[Name]:
        yield from self.count_names()
        yield from self.estimate.names()
        yield from self.densities.names() if self.densities else ()

    def tagged(self, name: Name, position: int) -> Name:
        """The name as it is called in one of several sequences."""
        return tag(name, str(position + 1)) if self.sequences[1:] else name


class SoftRound(Round):
    """Baum-Welch: every path counts, as much as it is probable."""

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

    def _relabelled(self, term: Expression, position: int) -> Expression:
        def relabel(part: Expression) -> Expression:
            if isinstance(part, Reference) and part.name.kind in self.posteriors[0].rules:
                return Reference(self.tagged(part.name, position), part.value, part.written)
            return part

        return term.rewrite(relabel)

    def uses_working(self, entry: Name) -> Expression:
        return sum_of(
            self._relabelled(term, position)
            for position, posterior in enumerate(self.posteriors)
            for term in _terms(posterior, entry)
        )

    def occupancy(self, state: str) -> list[Occupancy]:
        return [
            Occupancy(
                self._relabelled(posterior.table.reference(state, t), position),
                frame,
                t,
                self.tagged(Name(""), position).of,
            )
            for position, posterior in enumerate(self.posteriors)
            for t, frame in enumerate(posterior.observations, 1)
            if isinstance(frame, tuple)
        ]

    @cached_property
    def rules(self) -> Rules:
        parts = {str(n): posterior.rules for n, posterior in enumerate(self.posteriors, 1)}
        return {**(tagged_rules(parts) if self.sequences[1:] else parts["1"]), **super().rules}

    def names(self) -> Iterator[Name]:
        for position, posterior in enumerate(self.posteriors):
            yield from (self.tagged(n, position) for n in posterior.names() if n.kind != "decoded")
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


class HardRound(Round):
    """Viterbi training: only the best path counts."""

    @cached_property
    def best(self) -> list[Viterbi]:
        found = [viterbi(self.hmm, sequence) for sequence in self.sequences]
        for result in found:
            if result.path is None:
                raise undefined("training", self.hmm, result.observations)
        return found

    @cached_property
    def labelled(self) -> list[Labelled]:
        sequences = []
        for result in self.best:
            seen = (x if isinstance(x, str) else None for x in result.observations)
            states = result.path or ()
            sequences.append([(None if k in self.hmm.silent else next(seen), k) for k in states])
        return sequences  # type: ignore[return-value]

    @cached_property
    def uses(self) -> Mapping[Name, Value]:
        return tally(self.labelled)

    def uses_working(self, entry: Name) -> Expression:
        return Number(self.uses[entry])

    def occupancy(self, state: str) -> list[Occupancy]:
        return [
            Occupancy(ONE, frame, t, self.tagged(Name(""), position).of)
            for position, result in enumerate(self.best)
            for t, (frame, at) in enumerate(
                zip(
                    result.observations,
                    (k for k in result.path or () if k not in self.hmm.silent),
                    strict=True,
                ),
                1,
            )
            if at == state and isinstance(frame, tuple)
        ]
