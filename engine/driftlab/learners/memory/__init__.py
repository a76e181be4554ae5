"""Concept memory: a classifier that stores the concepts it meets and recognises them when they return."""

from driftlab.learners.memory.learner import ConceptMemory

__all__ = ["ConceptMemory"]
