"""An exact oracle for other people's HMM code, and Hypothesis strategies to feed it."""

from hmm_exact.errors import needing

with needing("testing", "hmm_exact.testing"):
    import hypothesis  # noqa: F401

from hmm_exact.conversion import as_arrays
from hmm_exact.testing.oracle import Mismatch, verify
from hmm_exact.testing.strategies import long_sequences, models, problems, sequences

__all__ = ["Mismatch", "as_arrays", "long_sequences", "models", "problems", "sequences", "verify"]
