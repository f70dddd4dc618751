"""Practice in a notebook: predictions, lines to put in order, and rounds of questions."""
