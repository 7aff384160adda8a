"""CRF and neural systems, and word representations."""
