"""The line that says where the figures were measured."""

import os
import platform
import re
from pathlib import Path


def describe_hardware():
    return (
        f"{_processor()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"{platform.python_implementation()} {platform.python_version()}."
    )


def _processor():
    cpuinfo = Path("/proc/cpuinfo")  # `platform.processor()` is empty on most Linux systems
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    return model[1] if model else platform.processor() or "Unknown processor"
