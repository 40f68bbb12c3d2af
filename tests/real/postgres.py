"""A PostgreSQL server of the tests' own, on loopback."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from .process import until

PASSWORD = "Tr0ub4dor-of-the-database"


def _programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if found[0] is None:
        raise RuntimeError("PostgreSQL is not installed. Run .ci/services, or `make test-real`.")
    return Path(found[0]).resolve().parent


@contextmanager
def running():
    # Not under pytest's folder, which no other user may enter.
    with tempfile.TemporaryDirectory(prefix="pbp-postgres-") as folder:
        server = Server(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


class Server:
    password = PASSWORD

    def __init__(self, folder):
        self._folder, self._options = folder, {"cwd": folder}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            user = pwd.getpwnam("nobody")
            os.chown(folder, user.pw_uid, user.pw_gid)
            self._options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        flags = ["-U", "scribe", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run([_programs() / "initdb", "-D", "data", *flags], check=True, capture_output=True, **self._options)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self):
        command = [_programs() / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        log = self._folder / "server.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=output, **self._options)
        until(lambda: "ready to accept connections" in log.read_text() or self._process.poll() is not None)
        assert self._process.poll() is None, log.read_text()

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def url(self, database):
        return f"postgresql://scribe:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"game_{secrets.token_hex(4)}"
        self.run(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    @staticmethod
    def run(url, statement):
        with psycopg.connect(url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None
