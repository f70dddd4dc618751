"""Hand-ins from a learning management system (LMS), and grades back to it."""
