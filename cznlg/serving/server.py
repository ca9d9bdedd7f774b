"""Running the service on a port."""

import errno
import gc
import ipaddress
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn

from .. import api
from ..errors import InputError
from .app import create_app
from .gate import ANY_HOST
from .rasa import read_responses

_SHUTDOWN_SECONDS = 10
# Longer than a proxy keeps an idle connection, so that none is closed as a request sets out.
_KEEP_ALIVE_SECONDS = 75


def serve(
    model: str | Path,
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    rasa: str | Path | None = None,
    allow_hosts: Sequence[str] = (),
    lexicon: str | Path | None = None,
    **decoding: Any,
) -> None:
    """Serve a model folder until interrupted. Port 0 takes any free one.

    Further keywords are fields of `cznlg.settings.Decoding`.
    """
    responses = read_responses(rasa) if rasa else None
    # A port in use should not wait for the model to load.
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        private = ipaddress.ip_address(address).is_loopback
        hosts = [host, *allow_hosts] if private or allow_hosts else [ANY_HOST]
        app = create_app(api.load(model, lexicon, **decoding), responses, hosts)
        # What is loaded by now stays, and scanning it for garbage would stall requests.
        gc.freeze()
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        if not private:
            print("Warning: anyone who can reach this port can use the service.", file=sys.stderr)
        name = f"[{address}]" if ":" in address else address
        print(f"Serving {model} at http://{name}:{port}/", file=sys.stderr, flush=True)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("The host is empty. Give 127.0.0.1, or 0.0.0.0 for every interface.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}.") from error
    # Connections inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
