"""When a refused request is worth sending again, and after how long."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Final

MAX_RETRIES: Final = 2


def is_transient(status: int, headers: Mapping[str, str]) -> bool:
    """Whether the server says so, or else the status is a timeout, a lock, a limit or its fault."""
    if (advice := headers.get("x-should-retry")) in ("true", "false"):
        return advice == "true"
    return status in (408, 409, 429) or status >= 500


def requested_wait(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that the server asks for, if it says.

    >>> requested_wait({"retry-after": "3"})
    3.0
    """
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(ValueError):
            if 0 <= (seconds := float(headers.get(name, "")) * unit) < math.inf:
                return seconds
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("retry-after", ""))
        return max(0.0, date.timestamp() - time.time())
    return None
