"""The parts of `write_form`: reading any source, filling a timeline, and drawing it."""
