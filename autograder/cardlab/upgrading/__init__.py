"""Brings a course folder up to the installed version, and keeps the instructor's changes."""
