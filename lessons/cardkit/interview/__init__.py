"""Questions on a student's own code, for an instructor's sheet and for rehearsal."""
