"""A small Spanish corpus that demonstrates the ner scorer."""
