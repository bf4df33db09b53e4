"""The `stream-struct` command, which `python -m stream_struct` runs too."""

import sys


def main() -> None:
    """Run the command, or say what to install if the package came without its dependencies."""
    try:
        from stream_struct.cli import main as command

        command(prog_name="stream-struct")
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        print(
            f"Error: This command needs the package {package}, which is not installed. "
            "In your clone of stream_struct, run `pip install .` without --no-deps.",
            file=sys.stderr,
        )
        sys.exit(2)


if __name__ == "__main__":
    main()
