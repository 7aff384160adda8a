"""Named entities in Dutch: CoNLL-2002."""
