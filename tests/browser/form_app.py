"""Someone's own app. `?case=` picks the page, and files in `?folder=` pace its streams."""

import asyncio
import time
from pathlib import Path

import streamlit as st
from pydantic import BaseModel

from stream_struct import StreamStructError, aio, replay
from stream_struct.streamlit import write_form

folder = Path(st.query_params.get("folder", "."))


class Recipe(BaseModel):
    title: str
    serves: int
    tip: str


def wait_for(name):
    while not (folder / name).exists():
        time.sleep(0.02)


def paced():
    wait_for("begin")
    yield from ('{"title": "<b>**Lemon', "**</b>", '", "serves": 1', "2, ", '"tip": "Save')
    wait_for("finish")
    yield ' it"}'


def endless(name):
    try:
        yield '{"tip": "'
        while True:
            time.sleep(0.01)
            yield "and on "
    finally:
        (folder / name).touch()


async def silent(name):
    try:
        yield '{"tip": "Wait'
        await asyncio.Event().wait()
    finally:
        (folder / name).touch()


def chat():
    for value in st.session_state.setdefault("history", []):
        with st.chat_message("assistant"):
            write_form(value)
    if st.chat_input("Ask"):
        with st.chat_message("assistant"):
            st.session_state.history.append(write_form(paced(), Recipe))
        st.text(repr(st.session_state.history[-1]))
    st.button("Rerun")


def plain_chat():
    history = st.session_state.setdefault("history", [])
    for value in history:
        with st.chat_message("assistant"):
            write_form(value)
    if question := st.chat_input("Ask"):
        with st.chat_message("assistant"):
            history.append(write_form(replay("invoice") if question == "Bill" else iter(question)))
    st.text(f"{len(history)} answers")


def layouts():
    left, right = st.columns(2)
    with left:
        write_form(replay("invoice"))
    with right:
        try:
            write_form(aio.replay("token-limit"), policy="eager")
        except StreamStructError as error:
            st.text(f"Raised {type(error).__name__}")

    @st.fragment
    def again():
        st.button("Again", key="again")
        st.session_state["round"] = st.session_state.get("round", 0) + 1
        write_form(iter(['{"round": ', str(st.session_state["round"]), "}"]))

    again()


def leaving():
    rerun, wait = st.button("Endless"), st.button("Silent")
    if rerun or wait:
        write_form(endless("endless closed") if rerun else silent("silent closed"))


def long():
    write_form(replay("report", speed=16))


CASES = {case.__name__: case for case in (chat, plain_chat, layouts, leaving, long)}
CASES[st.query_params["case"]]()
