"""Textbook implementations in NumPy, independent of the package. `bug` plants a known mistake."""

import numpy as np


def viterbi(start, a, e, x, bug=None):
    a = a.T if bug == "transposed-transitions" else a
    with np.errstate(divide="ignore"):
        first = np.log(start @ a if bug == "extra-transition" else start)
        a, e = np.log(a), np.log(e)
    columns, pointers = [(0 if bug == "missing-start" else first) + e[:, x[0]]], []
    for t in range(1, len(x)):
        scores = columns[-1][:, None] + a
        best = (
            np.full(len(a), columns[-1].argmax())
            if bug == "predecessor-by-value"
            else scores.argmax(0)
        )
        pointers.append(best)
        columns.append(scores[best, range(len(a))] + e[:, x[t - (bug == "wrong-symbol")]])
    path = [columns[-1].argmax()]
    for best in reversed(pointers):
        path.append(best[path[-1]])
    path = np.argmax(columns, axis=1) if bug == "greedy-path" else np.array(path[::-1])
    return path, columns[-1].max()


def forward(start, a, e, x, bug=None):
    columns = [start * e[:, x[0]]]
    for symbol in x[1:]:
        arriving = (columns[-1][:, None] * a).max(0) if bug == "max-for-sum" else columns[-1] @ a
        columns.append(arriving * (1 if bug == "missing-emission" else e[:, symbol]))
    return np.array(columns)


def backward(start, a, e, x, bug=None):
    a = a.T if bug == "transposed-transitions" else a
    columns = [np.ones(len(a))]
    for symbol in x[:0:-1]:
        columns.append(a @ (e[:, symbol] * columns[-1]))
    return np.array(columns[::-1])


def posterior(start, a, e, x):
    joint = forward(start, a, e, x) * backward(start, a, e, x)
    return joint / joint.sum(axis=1, keepdims=True)


def mixture_round(start, a, weights, means, variances, x):
    """One round of Baum-Welch for mixtures on the line; arrays are state by component."""
    offsets = x[:, None, None] - means
    parts = weights * np.exp(-(offsets**2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    e = parts.sum(axis=2)
    shares = posterior(start, a, e.T, np.arange(len(x)))[:, :, None] * parts / e[:, :, None]
    mass = shares.sum(axis=0)
    new_means = (shares * x[:, None, None]).sum(axis=0) / mass
    new_variances = (shares * (x[:, None, None] - new_means) ** 2).sum(axis=0) / mass
    return mass / mass.sum(axis=1, keepdims=True), new_means, new_variances
