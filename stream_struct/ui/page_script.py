"""The script that Streamlit runs for each page, when the command has started the app."""

from stream_struct.ui.setup import Setup

setup = Setup()  # `launch` puts the command's options here

if __name__ == "__main__":
    # Streamlit runs a fresh copy of this file, so the options are read from the imported one.
    from stream_struct.ui import page_script
    from stream_struct.ui.page import page  # its components need Streamlit to be running

    page(page_script.setup)
