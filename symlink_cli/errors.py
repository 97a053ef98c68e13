"""The one exception that callers are expected to catch."""


class SymlinkError(Exception):
    """Bad input or a bad setting. The message names the cause and, where there is one, the place."""
