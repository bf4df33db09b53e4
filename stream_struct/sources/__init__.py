"""Where bytes come from: recordings, imported files, live requests and the replay server."""
