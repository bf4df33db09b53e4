"""The Streamlit page, and the component behind `write_form`."""
