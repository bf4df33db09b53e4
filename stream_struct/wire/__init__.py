"""Bytes to deltas and an ending: framings and providers, with no I/O and no document parsing."""
