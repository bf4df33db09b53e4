"""Joins the wire to the parser: push stages, and the loop that turns one into a generator."""
