"""Transactions and write ids. Timeouts depend on the clock and are tested elsewhere."""

from differential.calls import SCOPE, Call, operation
from differential.draw import Draw, Lacks
from differential.families.locks import probe_locks, without_reason
from differential.side import FOREIGN_TRANSACTION, UNKNOWN_TRANSACTION
from support.client import hms

_Operation, _Type = hms.DataOperationType, hms.LockType
_DATABASE = f"{SCOPE}_acid"  # What is written to need not exist.
_TABLES = ("t1", "t2")


def _is_set(bits: bytes, index: int) -> bool:
    return bool(int.from_bytes(bits, "little") >> index & 1)


def _own_states(reply: dict) -> dict:
    """Whether each is aborted. A server also holds transactions of earlier sequences."""
    listed = enumerate(reply["open_txns"])
    states = {txn: _is_set(reply["abortedBits"], index) for index, txn in listed}
    states.pop(FOREIGN_TRANSACTION, None)
    return {"highest": reply["txn_high_water_mark"], "aborted": states}


def _visible_writes(reply: dict) -> list:
    """The rest of a list depends on when the server last pruned its history."""
    tables = []
    for table in reply["tblValidWriteIds"]:
        invalid = table["invalidWriteIds"]
        visible = [n for n in range(1, table["writeIdHighWaterMark"] + 1) if n not in invalid]
        passed = [n for n in invalid if n < max(visible, default=0)]
        aborted = [n for index, n in enumerate(passed) if _is_set(table["abortedBits"], index)]
        tables.append((table["fullTableName"], visible, aborted, table.get("minOpenWriteId")))
    return tables


def _valid_write_ids(valid_transactions: str | None = None) -> Call:
    names = [f"{_DATABASE}.{table}" for table in _TABLES]
    request = hms.GetValidWriteIdsRequest(names, valid_transactions)
    return Call("get_valid_write_ids", (request,), shape=_visible_writes)


def _probes() -> list[Call]:
    def learn(world, reply):
        ids = [txn.id for txn in reply.open_txns if txn.state == hms.TxnState.OPEN]
        world.record("transactions", ("open",), ids)
        ended = [n for n in range(1, reply.txn_high_water_mark + 1) if n not in ids]
        world.record("transactions", ("ended",), ended)

    return [Call("get_open_txns_info", (), learn=learn), probe_locks(), _valid_write_ids()]


def _known(draw: Draw, state: str) -> list[int]:
    return draw.world.known("transactions").get((state,), [])


def _transaction(draw: Draw) -> int:
    # Until a sequence has opened one, the high-water mark is another sequence's.
    one_open = draw.existing(_known(draw, "open"), Lacks("open_txns"))
    if draw.twist == "ended":
        return draw.existing(_known(draw, "ended"), Lacks("abort_txn"))
    return UNKNOWN_TRANSACTION if draw.twist == "no_transaction" else one_open


@operation("open_txns", faults=("none",), weight=6)
def open_txns(draw: Draw):
    count = 0 if draw.twist else draw.one(1, 1, 3)
    request = hms.OpenTxnRequest(count, f"{SCOPE}_ann", "client")
    return Call("open_txns", (request,), _probes() if count else ())


@operation("commit_txn", faults=("no_transaction",), oddities=("ended",), weight=6)
def commit_txn(draw: Draw):
    request = hms.CommitTxnRequest(_transaction(draw), exclWriteEnabled=False)
    return Call("commit_txn", (request,), _probes())


@operation(
    "abort_txn",
    "abort_txns",
    faults=("no_transaction",),
    oddities=("ended",),
    never_refused=("abort_txns",),
)
def abort_txn(draw: Draw):
    txn = _transaction(draw)
    forms = {"abort_txn": (hms.AbortTxnRequest(txn),), "abort_txns": (hms.AbortTxnsRequest([txn]),)}
    return draw.call(forms, probes=_probes())


@operation(
    "heartbeat",
    "heartbeat_txn_range",
    faults=("no_transaction", "ended"),
    never_refused=("heartbeat_txn_range",),
)
def heartbeat_transaction(draw: Draw):
    txn = _transaction(draw)
    forms = {
        "heartbeat": (hms.HeartbeatRequest(0, txn),),
        "heartbeat_txn_range": (hms.HeartbeatTxnRangeRequest(txn, txn),),
    }
    return draw.call(forms)


@operation("get_open_txns", "get_open_txns_req")
def get_open_txns(draw: Draw):
    _transaction(draw)
    forms = {"get_open_txns": (), "get_open_txns_req": (hms.GetOpenTxnsRequest([]),)}
    return draw.call(forms, shape=_own_states)


@operation("lock", faults=("no_transaction",), weight=8)
def lock_in_transaction(draw: Draw):
    component = hms.LockComponent(
        type=draw.one(_Type.SHARED_READ, _Type.SHARED_WRITE, _Type.SHARED_WRITE, _Type.EXCLUSIVE),
        level=hms.LockLevel.TABLE,
        dbname=draw.spelled(_DATABASE),
        tablename=draw.one(*_TABLES),
        operationType=draw.one(_Operation.SELECT, _Operation.INSERT, *[_Operation.UPDATE] * 3),
        isTransactional=draw.one(True, True, True, None, False),
        isDynamicPartitionWrite=draw.chance(0.3),
    )
    request = hms.LockRequest(
        [component], _transaction(draw), "ann", "client", zeroWaitReadEnabled=draw.chance(0.3)
    )
    return Call("lock", (request,), _probes(), shape=without_reason)


@operation("add_dynamic_partitions", faults=("no_transaction",), weight=4)
def add_dynamic_partitions(draw: Draw):
    names, kind = draw.some(["s=a", "s=b"]), draw.one(_Operation.INSERT, _Operation.DELETE)
    request = hms.AddDynamicPartitions(_transaction(draw), 1, _DATABASE, "t1", names, kind)
    return Call("add_dynamic_partitions", (request,), _probes())


@operation("allocate_table_write_ids", weight=8)
def allocate_table_write_ids(draw: Draw):
    table = draw.spelled(draw.one(*_TABLES))
    request = hms.AllocateTableWriteIdsRequest(_DATABASE, table, [_transaction(draw)])
    return Call("allocate_table_write_ids", (request,), _probes())


@operation("get_valid_write_ids")
def get_valid_write_ids(draw: Draw):
    """As an open transaction sees them that takes the older open ones for aborted."""
    own = _transaction(draw)
    older = ",".join(str(txn) for txn in _known(draw, "open") if txn < own)
    return _valid_write_ids(f"{own}:{UNKNOWN_TRANSACTION}::{older}")


@operation("get_max_allocated_table_write_id")
def get_max_allocated_table_write_id(draw: Draw):
    request = hms.MaxAllocatedTableWriteIdRequest(_DATABASE, draw.one(*_TABLES))
    return Call("get_max_allocated_table_write_id", (request,))
