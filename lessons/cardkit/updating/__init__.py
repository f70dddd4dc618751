"""Merges notebooks by cell id, and so brings a student's work up to a newer handout."""
