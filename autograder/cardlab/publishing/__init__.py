"""What a course gives out: the release, the handout, slides, reports and autograders."""
