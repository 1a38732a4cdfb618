"""The frozen, validated model. Nothing here knows of files or of output."""

from hmm_exact.model.hmm import HMM, Observation, Observations

__all__ = ["HMM", "Observation", "Observations"]
