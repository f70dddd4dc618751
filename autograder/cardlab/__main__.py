"""Lets `python -m cardlab` run the command."""

from cardlab.cli import main

if __name__ == "__main__":
    main()
