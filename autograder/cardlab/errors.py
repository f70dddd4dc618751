"""The one error that the command shows without a traceback."""


class CardlabError(Exception):
    """Something the user can fix. The message names the cause and what to do."""
