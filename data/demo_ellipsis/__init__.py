"""A small Spanish corpus that demonstrates the ellipsis scorer."""
