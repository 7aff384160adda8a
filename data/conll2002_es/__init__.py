"""Named entities in Spanish: CoNLL-2002."""
