"""How any part of the protocol says no."""


class Refusal(Exception):
    """Becomes the `error` of the response."""
