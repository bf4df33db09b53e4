"""Catch what `write_form` would send to the browser."""

import json

import streamlit as st

from stream_struct.ui.form import drawing


def catch_patches(monkeypatch):
    """Begin a new session, and return a function that gives the latest form's patches in order."""
    patches = {}

    def form(data, key=None):
        patches.clear()
        opening = (data[0][name] for name in ("patch", "rest") if name in data[0])
        patches.update(enumerate(map(json.loads, opening), -1))

    def feed(data, height):
        patches.update(enumerate(map(json.loads, data[0]["patches"]), data[0]["first"]))

    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(drawing, "_form", form)
    monkeypatch.setattr(drawing, "_feed", feed)
    return lambda: list(patches.copy().values())
