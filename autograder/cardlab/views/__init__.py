"""What people read, made from the records of `model` alone."""
