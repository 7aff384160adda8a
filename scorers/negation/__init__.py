"""Negation scoring, as in *SEM 2012 and NEGES."""

from .scorer import NegationScorer

__all__ = ["NegationScorer"]
