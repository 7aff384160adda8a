"""A small Spanish corpus that demonstrates the negation scorer."""
