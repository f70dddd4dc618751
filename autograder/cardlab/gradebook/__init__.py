"""nbgrader's gradebook, and each student's current score in it."""
