"""The instructor's notebooks: reading masters, and making what comes of them."""
