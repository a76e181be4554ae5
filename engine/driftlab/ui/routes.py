"""What the browser fetches beside the page: Plotly, and its players' views."""

import gzip
import json
from functools import cache, partial
from importlib.metadata import version

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from driftlab.figures.standalone import plotly_script

PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"
LONGEST_REQUEST = 500_000  # bytes


def plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    remote = request.url.hostname not in ("localhost", "127.0.0.1")  # here, packing takes longer than sending
    if remote and "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(_packed_plotly(), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")
    return Response(plotly_script(), 200, headers, "text/javascript")


async def payload(kind: str, request: Request) -> Response:
    from driftlab.ui import payloads

    body = b""
    async for part in request.stream():
        if len(body := body + part) > LONGEST_REQUEST:
            return PlainTextResponse(f"a request may have at most {LONGEST_REQUEST:,} bytes", 413)
    try:
        drawn = await run_in_threadpool(getattr(payloads, kind), **json.loads(body))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        return PlainTextResponse(f"no view: {error}", 400)
    return Response(drawn, media_type="application/octet-stream")


def announcing_plotly(app: ASGIApp) -> ASGIApp:
    """Middleware that has the browser fetch Plotly along with the page."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def announce(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("Link", f"<driftlab-api/{PLOTLY_FILE}>; rel=preload; as=script")
            await send(message)

        await app(scope, receive, announce)

    return serve


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_script(), 5)


MIDDLEWARE = [Middleware(announcing_plotly)]
# Any prefix will do, so these hold under server.baseUrlPath too.
ROUTES = [
    Route(f"/{{prefix:path}}driftlab-api/{PLOTLY_FILE}", plotly),
    Route("/{prefix:path}driftlab-api/latest", partial(payload, "latest"), methods=["POST"]),
    Route("/{prefix:path}driftlab-api/preview", partial(payload, "preview"), methods=["POST"]),
]
