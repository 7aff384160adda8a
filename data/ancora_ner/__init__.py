"""Named entities in Spanish: AnCora."""
