"""Sheets of questions on each student's own code."""
