"""Print the benchmarks as Markdown: `python -m tests.benchmarks [SECTION ...]`.

A section is a module here whose `run()` yields tables. A table marks each goal as met or missed.
"""

import argparse
from importlib import import_module
from pathlib import Path

from tests.benchmarks.hardware import describe_hardware

SECTIONS = [
    path.stem
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    if "\ndef run(" in path.read_text(encoding="utf-8")
]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    sections = parser.parse_args().sections or SECTIONS
    if unknown := [name for name in sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(SECTIONS)}")

    print(describe_hardware(), end="\n\n")
    for name in sections:
        for table in import_module(f"tests.benchmarks.{name}").run():
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
