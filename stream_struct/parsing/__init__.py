"""Text to values: push-style state machines on the standard library alone."""
