"""Typed frames: instances of a schema while the document arrives, and a validated one at the end.

A schema is read as a tree of shapes, which say what each type shows of a JSON value. Each open
container has a draft, which keeps what it has built. This is the only package that loads Pydantic.
"""
