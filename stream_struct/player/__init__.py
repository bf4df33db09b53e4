"""The player that the app and an exported file share. Nothing here needs Streamlit."""
