"""nbgrader's gradebook, and where each student stands in it."""
