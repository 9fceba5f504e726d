"""The one error that users are meant to see."""


class HubbubError(ValueError):
    """A job that cannot be done. The message says what was found and what to do next."""
