"""Eight writers append to one Iceberg table, through both protocols and two servers."""

import json
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support import objects
from support.client import connect, hms
from support.rest import Namespace, appending, next_snapshot
from support.server import path_of

APPENDS = 5
MODIFIED = "The table has been modified. The parameter value for key 'metadata_location' is"


class RestWriter:
    def __init__(self, ns: Namespace):
        self._ns = ns

    def try_append(self) -> int | None:
        """The snapshot's id if it was acknowledged, and nothing if it lost a race."""
        snapshot = next_snapshot(self._ns.load())
        reply = self._ns.commit(*appending(snapshot))
        if reply.status == 409:
            return None
        reply.ok()
        return snapshot["snapshot-id"]

    def close(self) -> None:
        """It holds no connection."""


class ComparingWriter:
    """Commits as HiveCatalog does with locks off."""

    def __init__(self, ns: Namespace):
        self._db = ns.name
        self._client = connect(ns.server.port)

    def try_append(self) -> int | None:
        row = self._client.get_table(self._db, "t")
        base = row.parameters["metadata_location"]
        metadata = json.loads(path_of(base).read_text())
        snapshot = next_snapshot(metadata)
        metadata["snapshots"].append(snapshot)
        metadata["last-sequence-number"] = snapshot["sequence-number"]
        metadata["current-snapshot-id"] = snapshot["snapshot-id"]
        metadata["refs"] = {"main": {"type": "branch", "snapshot-id": snapshot["snapshot-id"]}}
        location = f"{metadata['location']}/metadata/{uuid.uuid4()}.metadata.json"
        path_of(location).write_text(json.dumps(metadata))
        row.parameters |= {"metadata_location": location, "previous_metadata_location": base}
        context = objects.context(DO_NOT_UPDATE_STATS="true", **self._guard(row, base))
        try:
            self._client.alter_table_with_environment_context(self._db, "t", row, context)
        except hms.MetaException as error:
            assert error.message.startswith(MODIFIED)
            return None
        return snapshot["snapshot-id"]

    def close(self) -> None:
        self._client.close()

    def _guard(self, row, base: str) -> dict[str, str]:
        return {"expected_parameter_key": "metadata_location", "expected_parameter_value": base}


class LockingWriter(ComparingWriter):
    """Commits as PyIceberg does, and HiveCatalog by default: it never asks for a comparison."""

    def try_append(self) -> int | None:
        component = hms.LockComponent(hms.LockType.EXCLUSIVE, hms.LockLevel.TABLE, self._db, "t")
        lock = self._client.lock(hms.LockRequest([component], None, "ann", "host"))
        while lock.state != hms.LockState.ACQUIRED:
            time.sleep(0.005)
            lock = self._client.check_lock(hms.CheckLockRequest(lock.lockid))
        try:
            return super().try_append()
        finally:
            self._client.unlock(hms.UnlockRequest(lock.lockid))

    def _guard(self, row, base):
        return {}


class BlindWriter(ComparingWriter):
    """Strips all that the server could compare. Two of them keep in step, so they must collide."""

    def __init__(self, ns: Namespace, both_have_read: threading.Barrier):
        super().__init__(ns)
        self._both_have_read = both_have_read

    def _guard(self, row, base):
        del row.parameters["previous_metadata_location"]
        self._both_have_read.wait(timeout=120)
        return {}


def race(servers: list[Namespace], lock_free: Callable) -> list[int]:
    """Returns the acknowledged snapshots."""
    kinds = [RestWriter] * 4 + [LockingWriter] * 2 + [lock_free] * 2

    def write(number: int) -> list[int]:
        acknowledged = []
        with closing(kinds[number](servers[number % len(servers)])) as writer:
            while len(acknowledged) < APPENDS:
                if snapshot_id := writer.try_append():
                    acknowledged.append(snapshot_id)
        return acknowledged

    with ThreadPoolExecutor(len(kinds)) as pool:
        return [snapshot for own in pool.map(write, range(len(kinds))) for snapshot in own]


def check_history(metadata: dict, acknowledged: list[int]) -> None:
    """The current snapshot's ancestry is exactly the acknowledged appends."""
    parents = {s["snapshot-id"]: s.get("parent-snapshot-id") for s in metadata["snapshots"]}
    history = [metadata["current-snapshot-id"]]
    while parent := parents[history[-1]]:
        history.append(parent)
    assert not Counter(acknowledged) - Counter(history), "acknowledged appends were lost"
    assert sorted(acknowledged) == sorted(s["snapshot-id"] for s in metadata["snapshots"])


@pytest.fixture
def servers(start_skep, skep, ns) -> list[Namespace]:
    ns.create()
    if skep.database.kind == "sqlite":  # It takes only one server.
        return [ns]
    second = start_skep(database=skep.database, warehouse=skep.warehouse)
    return [ns, Namespace(second, ns.name)]


def test_each_acknowledged_append_is_there_exactly_once(servers, client):
    acknowledged = race(servers, ComparingWriter)
    assert len(acknowledged) == 8 * APPENDS
    check_history(servers[0].load(), acknowledged)
    assert client.show_locks(hms.ShowLocksRequest(servers[0].name)).locks == []


def test_the_check_fails_without_the_compare_and_swap(servers):
    barrier = threading.Barrier(2)
    acknowledged = race(servers, lambda ns: BlindWriter(ns, barrier))
    with pytest.raises(AssertionError, match="acknowledged appends were lost"):
        check_history(servers[0].load(), acknowledged)
