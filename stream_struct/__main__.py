"""`python -m stream_struct` is the `stream-struct` command."""

from stream_struct.cli import main

if __name__ == "__main__":
    main(prog_name="stream-struct")
