"""Finding the engine, and a client for each way of reaching it: a socket file, TCP with or without TLS, and SSH."""

import os
import socket
import subprocess
import threading
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import docker
import docker.errors
from docker.constants import DEFAULT_UNIX_SOCKET, MINIMUM_DOCKER_API_VERSION
from docker.context import ContextAPI
from docker.transport.unixconn import UnixHTTPAdapter
from docker.utils import kwargs_from_env
from urllib3 import HTTPConnectionPool
from urllib3.connection import HTTPConnection

_SECONDS, _CONNECTIONS = 300, 32
_DOCKER_SOCKET = Path(DEFAULT_UNIX_SOCKET.partition("://")[2])


def podman_socket() -> Path:
    """Where Podman's service listens for this user, unless it is told otherwise."""
    user = os.geteuid()
    return Path(os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{user}" if user else "/run", "podman/podman.sock")


def _place() -> dict[str, Any]:
    """DOCKER_HOST, or the current context, or Docker's socket, or else Podman's."""
    place: dict[str, Any] = dict(kwargs_from_env())
    if "base_url" in place:
        return place
    place = ContextAPI.kwargs_from_context() | place
    is_usual = str(place.setdefault("base_url", DEFAULT_UNIX_SOCKET)).endswith(f"unix://{_DOCKER_SOCKET}")
    if is_usual and not os.access(_DOCKER_SOCKET, os.W_OK) and os.access(podman_socket(), os.W_OK):
        return {"base_url": f"unix://{podman_socket()}"}
    return place


def address() -> str:
    return str(_place()["base_url"]).removeprefix("http+")


def new_client(version: str | None = None) -> Any:
    """With no version of the API, it asks the engine for its own."""
    if version is None:
        with new_client(MINIMUM_DOCKER_API_VERSION) as asking:
            version = asking.version(api_version=False).get("ApiVersion")
        if not version:
            raise docker.errors.DockerException("what answers there is no container engine")
    place = _place()
    is_ssh = place["base_url"].startswith("ssh://")
    api = docker.APIClient(**({} if is_ssh else place), version=version, timeout=_SECONDS, max_pool_size=_CONNECTIONS)
    # Or REQUESTS_CA_BUNDLE would replace the engine's own authority, and a proxy would take calls meant for it.
    api.trust_env = False
    if is_ssh:
        api.mount("http+docker://", _OverSsh(place["base_url"]))
    return api


class _OverSsh(UnixHTTPAdapter):
    """As Docker's own command does it: one `ssh` for each connection, with the user's settings and agent.

    The SDK's SSH puts every connection in one session, and sshd allows those only ten.
    """

    def __init__(self, url: str) -> None:
        super().__init__(url)
        parts = urlsplit(url)
        if not parts.hostname or parts.password or parts.path.strip("/"):
            raise docker.errors.DockerException("write it as ssh://USER@HOST:PORT")
        options = ("-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=30", "-o", "LogLevel=ERROR")
        command = ["ssh", *options, "--", f"ssh://{parts.netloc}", "docker", "system", "dial-stdio"]

        class Connection(HTTPConnection):
            def connect(self) -> None:
                self.sock, theirs = socket.socketpair()
                self.sock.settimeout(_SECONDS)
                # In a session of its own, so that Ctrl-C leaves it to carry the clean-up.
                with theirs:
                    end = theirs.fileno()
                    process = subprocess.Popen(command, stdin=end, stdout=end, start_new_session=True)
                threading.Thread(target=process.wait, daemon=True).start()

        self._pool = HTTPConnectionPool("localhost", maxsize=_CONNECTIONS)
        self._pool.ConnectionCls = Connection

    def get_connection(self, url: str | bytes, proxies: object = None) -> Any:
        return self._pool

    def close(self) -> None:
        self._pool.close()
