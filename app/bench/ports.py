"""A port for a server that cannot choose its own."""

import secrets
import socket
from contextlib import suppress

# Below those that Linux gives to clients, one of which could take it before the server binds.
_PORTS = range(20_000, 32_768)


def free_port() -> int:
    while True:
        port = secrets.choice(_PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
