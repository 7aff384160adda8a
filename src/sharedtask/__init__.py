"""A harness for NLP shared tasks."""
