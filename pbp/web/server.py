"""Serving the pages on waitress, beside whatever the main thread does."""

import logging
import socket
from threading import Thread

from flask import Flask
from waitress.server import create_server

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(app: Flask, host: str, port: int) -> str:
    """Start serving until the process ends, and return the address. Raises `OSError` if the port cannot be had."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise OSError(error.errno, str(error.strerror).partition(" (while")[0]) from None
    # waitress logs a failing request's path, and the table's path is its key.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    limit = app.config["MAX_CONTENT_LENGTH"]
    # Twice the pages' own limit, so that it is the pages that explain a paste that is too big.
    server = create_server(app, sockets=[listener], threads=6, ident="pbp", max_request_body_size=2 * limit)
    Thread(target=server.run, name="pages", daemon=True).start()
    shown = _EVERYWHERE.get(host, host)
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
