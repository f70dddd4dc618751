"""The course as a static site, with Python running in the student's browser."""
