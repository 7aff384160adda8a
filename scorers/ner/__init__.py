"""Chunk scoring, as conlleval does it."""

from .scorer import Ner

__all__ = ["Ner"]
