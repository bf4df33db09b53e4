"""Streams on disk: the recording format, the bundled recordings and the importers."""
