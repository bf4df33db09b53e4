"""Serves Plotly's script compressed once. Streamlit would compress its 5 MB for each visitor."""

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from stream_struct.player.assets import gzipped_plotly, plotly_script


def serving_plotly(app: ASGIApp) -> ASGIApp:
    """Answer in place of the route that `components.plotly_url` names."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public", "Vary": "Accept-Encoding"}
    script, path = gzipped_plotly(), f".plotly/{plotly_script().name}"

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_wanted = scope["type"] == "http" and scope["path"].endswith(path)
        if is_wanted and "gzip" in Headers(scope=scope).get("Accept-Encoding", ""):
            await Response(script, 200, headers, "text/javascript")(scope, receive, send)
        else:
            await app(scope, receive, send)

    return serve
