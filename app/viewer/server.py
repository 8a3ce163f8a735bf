"""A small web server that answers only a browser which has the token, on a page that it served itself."""

import logging
import mimetypes
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from websockets.datastructures import Headers
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from hardware.runtime.errors import Problem

VIEWER_PAGE = Path(__file__).with_name("static")
SEND_PERIOD = 0.05
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Connection": "close",
}
LARGEST_MESSAGE = 2_000_000  # 30 s of speech
_LOG = logging.getLogger(__name__)
_LOG.setLevel(logging.CRITICAL)  # the library would log each refusal with its address, and so with the token


def open_on_desktop(address: str) -> None:
    """Opens a browser only for a person at a terminal on a desktop."""
    desktop = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if desktop and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _scripts_and_styles(folder: Path) -> dict[str, Path]:
    paths = [path for path in folder.rglob("*") if path.suffix in (".js", ".css")]
    return {f"/{path.relative_to(folder).as_posix()}": path for path in paths}


def _file(path: Path) -> Response:
    body = path.read_bytes()
    kind = mimetypes.guess_type(path)[0]
    return Response(
        200,
        "OK",
        Headers({**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}),
        body,
    )


def _listen(port: int, setting: str) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise Problem(f"{setting}: cannot use {port} ({error.strerror}); choose another, or 0 for any") from None


class Server:
    """On loopback only. Each browser gets a thread of its own, so a stalled one holds up nothing else."""

    def __init__(
        self,
        port: int,
        converse: Callable[[ServerConnection], None],
        page_folder: Path = VIEWER_PAGE,
        port_setting: str = "console.port",
    ) -> None:
        """A page in another folder can use the viewer's scripts and styles as if they lay beside it."""
        self._page = page_folder / "index.html"
        self._files = _scripts_and_styles(VIEWER_PAGE) | _scripts_and_styles(page_folder)
        self._token = secrets.token_urlsafe(18)
        listener = _listen(port, port_setting)
        self.bound: tuple[str, int] = listener.getsockname()
        self.address = f"http://127.0.0.1:{self.bound[1]}/?token={self._token}"
        self._connections: set[ServerConnection] = set()

        def handle(connection: ServerConnection) -> None:
            self._connections.add(connection)
            try:
                converse(connection)
            finally:
                self._connections.discard(connection)

        self._server = serve(
            handle, sock=listener, process_request=self._screen, compression=None, max_size=LARGEST_MESSAGE, logger=_LOG
        )
        threading.Thread(target=self._server.serve_forever, name="page server", daemon=True).start()

    def _screen(self, connection: ServerConnection, request: Request) -> Response | None:
        url = urlsplit(request.path)
        hosts = request.headers.get_all("Host")
        origins = request.headers.get_all("Origin")
        # Any port will do, since an SSH tunnel may have its own. Another name would be DNS rebinding.
        local = len(hosts) == 1 and hosts[0].rpartition(":")[0] in ("127.0.0.1", "localhost", "[::1]")
        if not local or origins not in ([], [f"http://{hosts[0]}"]):
            return connection.respond(HTTPStatus.FORBIDDEN, "Only heedful's own page may connect.\n")
        if url.path in self._files:
            return _file(self._files[url.path])
        if not secrets.compare_digest(parse_qs(url.query).get("token", [""])[0].encode(), self._token.encode()):
            return connection.respond(
                HTTPStatus.FORBIDDEN, "Open the whole address that heedful printed, with its token.\n"
            )
        return None if url.path == "/socket" else _file(self._page)

    def close(self) -> None:
        for connection in list(self._connections):
            with suppress(OSError):  # the browser has gone already
                connection.socket.shutdown(socket.SHUT_RDWR)  # this ends a send to a browser that has stalled
            connection.close_socket()
        self._server.shutdown()
