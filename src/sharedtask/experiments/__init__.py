"""Training systems and running them: here, in several processes, or on a cluster."""
