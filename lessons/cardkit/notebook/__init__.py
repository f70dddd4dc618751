"""A student's notebooks: finding their answers, progress, and handing in."""
