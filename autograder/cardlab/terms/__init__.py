"""The end of a term: the class goes to the archive, and the course starts again."""
