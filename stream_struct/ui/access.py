"""Whether strangers may be looking, in which case the server's keys and network are not theirs."""

import ipaddress
import os
from typing import Final
from urllib.parse import urlsplit

import streamlit as st

PUBLIC_VARIABLE: Final = "STREAM_STRUCT_PUBLIC"


def is_public() -> bool:
    """Whether the app was declared public, listens beyond loopback, or was reached by a name."""
    if os.environ.get(PUBLIC_VARIABLE, "").lower() not in ("", "0", "false", "no"):
        return True
    asked_for = st.context.headers.get("Host", "localhost")
    listening = st.get_option("server.address")
    return not (is_loopback(listening) and is_loopback(urlsplit(f"//{asked_for}").hostname))


def is_loopback(host: str | None) -> bool:
    """Whether a host is this machine alone. No host at all means every interface."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
