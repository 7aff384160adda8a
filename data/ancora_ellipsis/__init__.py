"""Subject ellipsis in Spanish: AnCora."""
