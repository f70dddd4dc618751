"""One module for each command: arguments in, printing out. Only `cli` imports them."""
