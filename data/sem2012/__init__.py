"""Negation cues, scopes and events in English: *SEM 2012."""
