"""Marking, mistakes and new problems. Nothing here knows of formats."""
