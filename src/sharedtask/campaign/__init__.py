"""Running a shared task from its folder."""
