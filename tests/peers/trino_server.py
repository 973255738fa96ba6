"""A one-node Trino 434 whose catalogs `hive`, `iceberg` and `delta` share one metastore.

The catalog `secured` is `hive` again, but enforces the metastore's roles and grants.
The catalog `rest` is `iceberg` again, through the REST protocol.
"""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import trino

from peers.jvm import java_command
from peers.packages import conda_package
from support.processes import LOOPBACK, Process, free_port

_PLUGINS = ("hive", "iceberg", "delta-lake")


class Trino:
    """Starts in the background; the first statement waits for it."""

    def __init__(self, metastore, folder: Path):
        self.port = free_port()
        self._folder = folder
        self._log = folder / "trino.log"
        self._is_ready = False
        home = conda_package("trino-server", "434") / "opt/trino-server"
        (folder / "plugin").mkdir()
        for plugin in _PLUGINS:  # Loading all of them would take a minute.
            (folder / "plugin" / plugin).symlink_to(home / "plugin" / plugin)
        _write_properties(folder / "config.properties", self._settings())
        for name, settings in self._catalogs().items():
            settings = settings | {"hive.metastore.uri": metastore.uri}
            _write_properties(folder / f"etc/catalog/{name}.properties", settings)
        rest = {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "rest",
            "iceberg.rest-catalog.uri": metastore.http_url,
        }
        _write_properties(folder / "etc/catalog/rest.properties", rest)
        command = java_command([home / "lib/*"], heap="1500m")
        command += [f"-Djava.io.tmpdir={folder}", "-Dconfig=config.properties"]
        self._process = Process([*command, "io.trino.server.TrinoServer"], self._log, cwd=folder)

    def sql(self, statement: str, user: str = "tester", role: str | None = None) -> list[tuple]:
        """`role` is the one that the user takes on in `secured`."""
        if not self._is_ready:
            self._process.wait_until(self._has_started, timeout=280)
            self._is_ready = True
        connection = trino.dbapi.connect(
            LOOPBACK, self.port, user=user, roles=role and {"secured": role}, timezone="UTC"
        )
        with closing(connection):
            return [tuple(row) for row in connection.cursor().execute(statement).fetchall()]

    def stop(self) -> None:
        self._process.stop()

    def _has_started(self) -> bool:
        return "SERVER STARTED" in self._log.read_text(errors="replace")

    def _settings(self) -> dict[str, object]:
        return {
            "node.environment": "test",
            "node.bind-ip": LOOPBACK,
            "node.internal-address": LOOPBACK,
            "http-server.http.port": self.port,
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://{LOOPBACK}:{self.port}",
            "plugin.dir": self._folder / "plugin",
            "web-ui.enabled": "false",
            "task.concurrency": 1,
            "task.max-writer-count": 1,
        }

    def _catalogs(self) -> dict[str, dict[str, object]]:
        return {
            "hive": {
                "connector.name": "hive",
                "hive.security": "allow-all",
                "hive.hive-views.enabled": "true",
                "hive.temporary-staging-directory-path": self._folder / "staging",
            },
            "secured": {
                "connector.name": "hive",
                "hive.security": "sql-standard",
                "hive.temporary-staging-directory-path": self._folder / "staging",
            },
            "iceberg": {"connector.name": "iceberg"},
            "delta": {
                "connector.name": "delta_lake",
                "delta.register-table-procedure.enabled": "true",
            },
        }


def _write_properties(path: Path, settings: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
