"""The one exception that users are meant to see."""


class InputError(Exception):
    """Bad usage or input. Its message names the file, the row and the cause, where known."""
