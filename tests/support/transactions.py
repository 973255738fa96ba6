"""Shorthands for the calls that a transaction makes."""

from support import objects
from support.client import Client, hms

_ORC = "org.apache.hadoop.hive.ql.io.orc"


def orc_table(db: str, name: str = "t", keys=(), **parameters: str):
    formats = {"inputFormat": f"{_ORC}.OrcInputFormat", "outputFormat": f"{_ORC}.OrcOutputFormat"}
    return objects.table(db, name, keys=keys, parameters=parameters, sd=objects.storage(**formats))


def flagged(ids: list[int], bits: bytes) -> list[int]:
    """Those whose bit is set in a Java BitSet."""
    return [item for index, item in enumerate(ids) if int.from_bytes(bits, "little") >> index & 1]


def valid_write_ids(client: Client, db: str, table: str = "t", **fields) -> tuple:
    """The high-water mark, the open write ids and the aborted ones."""
    request = hms.GetValidWriteIdsRequest([f"{db}.{table}"], **fields)
    valid = client.get_valid_write_ids(request).tblValidWriteIds[0]
    aborted = flagged(valid.invalidWriteIds, valid.abortedBits)
    still_open = [item for item in valid.invalidWriteIds if item not in aborted]
    return valid.writeIdHighWaterMark, still_open, aborted


class Txn:
    """A newly opened transaction that works on tables of one database, by default on `t`."""

    def __init__(self, client: Client, db: str, **fields):
        self.client, self.db = client, db
        self.id = client.open_txns(hms.OpenTxnRequest(1, "ann", "host", **fields)).txn_ids[0]

    def lock(self, operation: str, partition=None, kind="SHARED_WRITE", table="t", **fields):
        component = hms.LockComponent(
            getattr(hms.LockType, kind),
            hms.LockLevel.PARTITION if partition else hms.LockLevel.TABLE,
            *(self.db, table, partition),
            operationType=getattr(hms.DataOperationType, operation),
            isDynamicPartitionWrite=fields.pop("dynamic", None),
        )
        return self.client.lock(hms.LockRequest([component], self.id, "ann", "host", **fields))

    def write_id(self, table: str = "t", **fields) -> int:
        request = hms.AllocateTableWriteIdsRequest(self.db, table, [self.id], **fields)
        return self.client.allocate_table_write_ids(request).txnToWriteIds[0].writeId

    def write(self, operation: str = "INSERT", partition: str | None = None, table="t") -> "Txn":
        self.lock(operation, partition, table=table)
        self.write_id(table)
        return self

    def heartbeat(self) -> None:
        self.client.heartbeat(hms.HeartbeatRequest(0, self.id))

    def commit(self, **fields) -> None:
        self.client.commit_txn(hms.CommitTxnRequest(self.id, **fields))

    def abort(self) -> None:
        self.client.abort_txn(hms.AbortTxnRequest(self.id))

    def state(self) -> str:
        listed = self.client.get_open_txns_req(hms.GetOpenTxnsRequest([]))
        assert self.id <= listed.txn_high_water_mark
        if self.id in flagged(listed.open_txns, listed.abortedBits):
            return "aborted"
        return "open" if self.id in listed.open_txns else "committed"
