"""Subject-ellipsis scoring, after Suárez Hernández (2023)."""

from .scorer import EllipsisScorer

__all__ = ["EllipsisScorer"]
