"""Run with `streamlit run app.py`."""

from stream_struct.ui.page import page

page()
