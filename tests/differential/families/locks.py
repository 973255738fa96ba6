"""Locks outside transactions. Expiry depends on the clock and is tested elsewhere."""

from differential.calls import SCOPE, Call, operation
from differential.draw import Draw, Lacks
from differential.side import UNKNOWN_LOCK, UNKNOWN_TRANSACTION
from support.client import hms

_Type, _Level = hms.LockType, hms.LockLevel
_DATABASE = f"{SCOPE}_a"  # What is locked need not exist.


def probe_locks() -> Call:
    def learn(world, reply):
        world.record("locks", ("locks",), sorted({lock.lockid for lock in reply.locks}))

    return Call("show_locks", (hms.ShowLocksRequest(),), shape=_without_blockers, learn=learn)


def _without_blockers(response: dict) -> list:
    """Of several locks in the way, Java names any one."""
    locks = sorted(
        response["locks"], key=lambda lock: (lock["lockid"], lock.get("lockIdInternal", 0))
    )
    return [{k: v for k, v in lock.items() if not k.startswith("blockedBy")} for lock in locks]


def _lock_id(draw: Draw) -> int:
    if draw.twist == "no_lock":
        return UNKNOWN_LOCK
    return draw.existing(draw.world.known("locks").get(("locks",), []), Lacks("lock"))


def _component(draw: Draw):
    level = draw.one(_Level.DB, _Level.TABLE, _Level.TABLE, _Level.TABLE, _Level.PARTITION)
    return hms.LockComponent(
        type=draw.one(_Type.SHARED_READ, _Type.SHARED_WRITE, _Type.EXCL_WRITE, _Type.EXCLUSIVE),
        level=level,
        dbname=draw.spelled(draw.one(_DATABASE, _DATABASE, f"{SCOPE}_b")),
        tablename=None if level == _Level.DB else draw.spelled(draw.one("t1", "t2")),
        partitionname=draw.one("s=a", "s=b") if level == _Level.PARTITION else None,
        operationType=hms.DataOperationType.NO_TXN,
    )


@operation("lock", faults=("no_transaction",), weight=12)
def lock(draw: Draw):
    request = hms.LockRequest(
        component=[_component(draw) for _ in range(draw.one(1, 1, 1, 2))],
        txnid=UNKNOWN_TRANSACTION if draw.twist else draw.one(None, 0),
        user="ann",
        hostname="client",
        agentInfo=draw.one("Unknown", "Iceberg-1"),
    )
    return draw.call({"lock": (request,)}, probes=[probe_locks()], shape=without_reason)


def without_reason(response: dict) -> dict:
    return {key: value for key, value in response.items() if key != "errorMessage"}


@operation("check_lock", faults=("no_lock",), weight=6)
def check_lock(draw: Draw):
    forms = {"check_lock": (hms.CheckLockRequest(_lock_id(draw)),)}
    return draw.call(forms, probes=[probe_locks()], shape=without_reason)


@operation("heartbeat", faults=("no_lock",))
def heartbeat(draw: Draw):
    return draw.call({"heartbeat": (hms.HeartbeatRequest(_lock_id(draw), 0),)})


@operation("unlock", oddities=("no_lock",), weight=9)
def unlock(draw: Draw):
    return draw.call({"unlock": (hms.UnlockRequest(_lock_id(draw)),)}, probes=[probe_locks()])


@operation("show_locks", weight=3)
def show_locks(draw: Draw):
    narrowing = (draw.spelled(_DATABASE), "t1", "s=a")[: draw.one(1, 2, 2, 3)]
    return draw.call({"show_locks": (hms.ShowLocksRequest(*narrowing),)}, shape=_without_blockers)
