"""Negation cues in Spanish reviews: NEGES."""
