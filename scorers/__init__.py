"""The scorers, and the commands that stand in for the official scripts."""
