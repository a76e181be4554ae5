"""What the browser fetches beside the page: Plotly, and previews while a slider is held."""

import gzip
import json
from functools import cache
from importlib.metadata import version

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from driftlab.figures.standalone import plotly_script

PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"
LONGEST_REQUEST = 500_000  # bytes


def plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    remote = request.url.hostname not in ("localhost", "127.0.0.1")  # here, packing takes longer than sending
    if remote and "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(_packed_plotly(), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")
    return Response(plotly_script(), 200, headers, "text/javascript")


async def preview(request: Request) -> Response:
    from driftlab.ui.preview import payload

    body = b""
    async for part in request.stream():
        if len(body := body + part) > LONGEST_REQUEST:
            return PlainTextResponse(f"a request may have at most {LONGEST_REQUEST:,} bytes", 413)
    try:
        drawn = await run_in_threadpool(payload, **json.loads(body))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        return PlainTextResponse(f"no preview: {error}", 400)
    return Response(drawn, media_type="application/octet-stream")


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_script(), 5)


# Any prefix will do, so these hold under server.baseUrlPath too.
ROUTES = [
    Route(f"/{{prefix:path}}driftlab-api/{PLOTLY_FILE}", plotly),
    Route("/{prefix:path}driftlab-api/preview", preview, methods=["POST"]),
]
