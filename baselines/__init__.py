"""Simple systems that a submission should beat."""
