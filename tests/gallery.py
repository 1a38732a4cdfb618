"""A result of every kind, on models that are hard to typeset."""

import random
from itertools import pairwise

import hmm_exact as h

AWKWARD = ["a_b", "50%", "$x", "<b>", "[red]", "=1+1", "\\input", "é", "α"]
WORSE = ["#{&}~^", '"q" `r\'', "a | b", "*x*", "Жук", "雨", "@m//c", "1. - +"]
WRONG_SHEET = {
    "viterbi": {"F": ["1/2·1/6", "7/600", "0.0021"], "L": ["0.05", "1/60", "$x_\\{"]},
    "pointers": {"F": [0, "L", "F"], "L": [0, "F", "L"]},
    "path": "F F L",
}


def dense(states, symbols, length, seed=0):
    """With three-digit probabilities."""
    rng = random.Random(seed)

    def row(size):
        cuts = [0, *sorted(rng.sample(range(1, 1000), size - 1)), 1000]
        return [f"{(b - a) / 1000:.3f}" for a, b in pairwise(cuts)]

    return h.HMM(
        name=states[0],
        states=states,
        symbols=symbols,
        start=row(len(states)),
        transitions=[row(len(states)) for _ in states],
        emissions=[row(len(symbols)) for _ in states],
        observations=rng.choices(symbols, k=length),
    )


def with_sample(name, length):
    hmm = h.load(name)
    return hmm.replace(observations=h.sample(hmm, length, seed=4).observations)


MODELS = {
    "casino": lambda: h.load("casino").replace(observations="2 6 6"),
    "seven": lambda: dense(
        ["NNP", "MD", "VB", "JJ", "NN", "RB", "DT"], ["Janet", "will", "back", "the", "bill"], 3
    ),
    "long": lambda: h.load("ice-cream"),
    "awkward": lambda: dense(AWKWARD[:5], AWKWARD[4:], 2),
    "worse": lambda: dense(WORSE[:3], WORSE[3:], 3),
    "silent": lambda: h.load("motif"),
    "prior": lambda: h.load("umbrella"),
    "signal": lambda: with_sample("bursts", 4),
    "vectors": lambda: with_sample("word-no", 3),
}
QUESTIONS = {
    "show": lambda hmm: hmm,
    "viterbi": h.viterbi,
    "forward": h.forward,
    "backward": h.backward,
    "posterior": h.posterior,
    "filter": h.filtering,
    "predict": lambda hmm: h.predict(hmm, steps=20),
    "path": lambda hmm: h.path_probability(
        hmm, states=h.viterbi(hmm).path, versus=h.paths(hmm, best=2).paths[-1].path
    ),
    "paths": lambda hmm: h.paths(hmm, best=4),
    "stationary": h.stationary,
    "classify": lambda hmm: h.classify({hmm.states[0]: hmm, "again": hmm}, priors=["1/3", "2/3"]),
    "train": lambda hmm: h.train(hmm, iterations=3, keep="emissions" if hmm.dimensions > 1 else ()),
    "sample": lambda hmm: h.sample(hmm, 30),
    "worksheet": lambda hmm: h.worksheet(hmm, tables="viterbi forward"),
    "key": lambda hmm: h.worksheet(hmm, tables="viterbi posterior", key=True),
    "check": lambda hmm: h.check(
        hmm, {"viterbi": {k: ["1/7", k] for k in hmm.states}, "path": [hmm.states[0]]}
    ),
}
OTHERS = {
    "count": lambda: h.count([list(zip(AWKWARD, WORSE[:3] * 3, strict=True))], add=1, end=True),
    "profile": lambda: h.profile("AC-G A--G ATTG AC-C", pseudocount=1),
    "all-paths": lambda: h.paths(MODELS["casino"]()),
    "ranges": lambda: h.viterbi_ranges(h.load("casino-p")),
    "mle": lambda: h.maximum_likelihood(h.load("casino-p"), "6 6 6 1 2"),
    "formulas": lambda: h.posterior(h.load("casino-p")),
    "feedback": lambda: h.check(MODELS["casino"](), WRONG_SHEET),
    "class": lambda: h.check_all(MODELS["casino"](), [WRONG_SHEET, {"vitrbi": 1}]),
    "hard-training": lambda: h.train(h.load("ice-cream"), iterations=3, method="viterbi"),
    "vector-training": lambda: h.train(h.load("silence"), [[0, 4], [1, 2], [0.5, 7]]),
    "thousands": lambda: h.viterbi(h.load("casino"), "1266" * 750),
}
