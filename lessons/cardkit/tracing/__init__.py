"""Records what the student's code did, as plain data. It calls none of their methods."""
