"""The player as a folder for a static host, with the engine for the visitor's own streams."""
