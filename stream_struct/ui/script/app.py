"""What `stream-struct` has Streamlit run. It is alone here, since its folder joins `sys.path`."""

from stream_struct.ui.page import page

if __name__ == "__main__":
    page()
