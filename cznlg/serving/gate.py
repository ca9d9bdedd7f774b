"""What every request passes before it reaches an endpoint, and what every reply carries."""

import asyncio
import ipaddress
import json
import re
from collections.abc import Callable, Collection, Coroutine, Mapping
from contextlib import suppress
from typing import Any

from fastapi.routing import APIRoute
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .messages import MAX_BODY

ANY_HOST = "*"
BODY_SECONDS = 30.0
_DRAIN_SECONDS = 2.0
_MAX_FIELDS = 100
_JSON = "application/json"
_PORT = re.compile(r":\d*$")
POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A refusal may quote a lone surrogate, and Python's escape for one is JSON's too.
        return json.dumps(content, ensure_ascii=False).encode("utf-8", "backslashreplace")


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"detail": cause}, status, headers)


def host_name(host: str) -> str:
    """A Host header without its port and brackets."""
    return _PORT.sub("", host.lower()).strip("[]").removesuffix(".")


class Gate:
    """Keeps other sites' pages from using the service through a visitor's browser."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self.app = app
        self.hosts = {"localhost", *map(host_name, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._refusal(scope["method"], Headers(scope=scope)) or self.app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> Response | None:
        host = host_name(headers.get("host", "localhost"))
        # A hostile site can point its own name at this machine, but it cannot own an address.
        if not ({host, ANY_HOST} & self.hosts or _is_address(host)):
            cause = f"The host name '{host}' is not allowed. Start the server with --allow-host."
            return refusal(400, cause)
        # A browser asks first before it sends JSON to another site, and gets no leave from here.
        is_json = headers.get("content-type", "").partition(";")[0].strip().lower() == _JSON
        if method == "POST" and "origin" in headers and not is_json:
            return refusal(415, f"A request from a web page needs Content-Type: {_JSON}.")
        foreign = headers.get("sec-fetch-site") == "cross-site"
        if foreign and method == "GET" and headers.get("sec-fetch-dest") != "document":
            return refusal(403, "Other sites may link to this service, but not embed it.")
        return None


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class JsonRoute(APIRoute):
    """Reads a body within the limits, and as JSON whatever it is labelled, so `curl -d` works."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            if request.method == "POST":
                body = await _read(request)
                request = _Parsed(request.scope, body, _parse(body))
            return await handler(request)

        return handle


class _Parsed(Request):
    def __init__(self, scope: Scope, body: bytes, content: object) -> None:
        MutableHeaders(scope=scope)["content-type"] = _JSON
        super().__init__(scope)
        self._sent, self._content = body, content

    async def body(self) -> bytes:
        return self._sent

    async def json(self) -> object:
        return self._content


async def _read(request: Request) -> bytes:
    """Counts what arrives, since a chunked body declares no length."""
    if (encoding := request.headers.get("content-encoding", "identity")) != "identity":
        raise HTTPException(415, f"A body in the encoding '{encoding}' is not read. Send it plain.")
    chunks, body = request.stream(), bytearray()
    declared = int(request.headers.get("content-length", 0))
    try:
        if declared <= MAX_BODY:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in chunks:
                    body += chunk
                    if len(body) > MAX_BODY:
                        break
                else:
                    return bytes(body)
        if body or "expect" not in request.headers:
            # A client that is cut off while it sends sees a broken pipe, and not the cause.
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAIN_SECONDS):
                    async for _ in chunks:
                        pass
    except TimeoutError, ClientDisconnect:
        cause = f"The body did not arrive whole in {BODY_SECONDS:g} seconds."
        raise HTTPException(408, cause, {"Connection": "close"}) from None
    cause = f"The body is larger than the limit of {MAX_BODY:,} bytes."
    raise HTTPException(413, cause, {"Connection": "close"})


def _parse(body: bytes) -> object:
    try:
        content = json.loads(body.decode("utf-8-sig"), object_pairs_hook=_object)
    except UnicodeDecodeError as error:
        raise HTTPException(400, f"The body is not UTF-8, at byte {error.start + 1}.") from error
    except RecursionError as error:
        raise HTTPException(400, "The body's JSON is nested too deeply.") from error
    except ValueError as error:
        cause = error if body.strip() else "it is empty"
        raise HTTPException(400, f"The body is not valid JSON: {cause}.") from error
    if not isinstance(content, dict):
        raise HTTPException(422, 'The body should be a JSON object, such as {"mr": "..."}.')
    if len(content) > _MAX_FIELDS:
        raise HTTPException(422, f"The body has {len(content):,} fields; no request has so many.")
    return content


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key[:80]!r} is given twice")
        content[key] = value
    return content
