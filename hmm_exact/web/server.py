"""Serving the page to this computer alone. Work runs in processes that can be stopped."""

import json
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio
import anyio.to_process
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from hmm_exact import limits
from hmm_exact.render.html import style_sheet
from hmm_exact.web.api import respond

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_WORKERS = 4


def _refusal(message: str, status: int) -> Response:
    return JSONResponse({"error": message, "field": ""}, status)


def application(port: int, seconds: float = limits.REQUEST_SECONDS) -> Starlette:
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
    workers = anyio.CapacityLimiter(_WORKERS)

    async def guard(
        request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        host = request.headers.get("host")
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal("This server answers its own page only.", 403)
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    async def api(request: Request) -> Response:
        body = b""
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.REQUEST_BYTES:
                    return _refusal("This is too large for the page. Use the command line.", 413)
            message = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            return _refusal("The request is not JSON.", 400)
        reply = await _work(request, message, workers, seconds)
        if reply is None:
            return _refusal(
                f"This takes over {seconds:g} seconds, too long for the page. Use the command "
                "line.",
                503,
            )
        return Response(json.dumps(reply), media_type="application/json")

    routes = [
        Route("/api", api, methods=["POST"]),
        Route("/document.css", lambda _: Response(style_sheet(), media_type="text/css")),
        Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


async def _work(
    request: Request, message: Any, workers: anyio.CapacityLimiter, seconds: float
) -> Any:
    """None if the time ran out, or if the page has moved on."""

    async def watch() -> None:
        await anyio.sleep(1.5)  # a quick job is cheaper to finish than its process is to replace
        await request.receive()  # with the body read, this can only be the disconnection
        group.cancel_scope.cancel()

    reply = None
    with anyio.move_on_after(seconds):
        async with anyio.create_task_group() as group:
            group.start_soon(watch)
            reply = await anyio.to_process.run_sync(
                respond, message, cancellable=True, limiter=workers
            )
            group.cancel_scope.cancel()
    return reply


def listen(port: int) -> socket.socket:
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(listener: socket.socket, seconds: float = limits.REQUEST_SECONDS) -> None:
    app = application(listener.getsockname()[1], seconds)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run(sockets=[listener])
