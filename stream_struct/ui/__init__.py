"""The Streamlit page, the lessons, and the player that draws a timeline in the browser."""
