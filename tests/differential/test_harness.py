"""The comparison can be trusted: Java agrees with itself, and not with a tampered self."""

from copy import deepcopy

import pytest

from differential.families import all_kinds
from differential.sequence import play
from differential.side import Side
from support.client import connect, hms


class Tampered:
    """A client with one method replaced by tamper(the real method, *args)."""

    def __init__(self, client, method, tamper):
        self._client = client
        setattr(self, method, lambda *args: tamper(getattr(client, method), *args))

    def __getattr__(self, method):
        return getattr(self._client, method)


def loses_the_owner(create_table, table):
    table = deepcopy(table)
    table.owner = "nobody"
    create_table(table)


def keeps_the_data(drop_table, database, name, delete_data):
    drop_table(database, name, False)


def raises_the_wrong_type(get_database, name):
    try:
        return get_database(name)
    except hms.NoSuchObjectException as error:
        raise hms.MetaException(error.message) from error


def test_a_seed_repeats_and_java_agrees_with_itself(java4, java_of, side_of):
    twin = java_of("4.1", instance=1)  # Sides on one server would see each other's transactions.

    def run():
        return list(play(1, all_kinds(), side_of(java4), side_of(twin), "rename_table|lock"))

    first, second = run(), run()
    assert [step.call.args for step in first] == [step.call.args for step in second]
    assert [str(step) for step in first + second if step.mismatches or step.deliberate] == []


@pytest.mark.parametrize(
    ("method", "tamper", "report"),
    [
        ("create_table", loses_the_owner, "get_table_req table.owner: java '"),
        ("drop_table", keeps_the_data, "java absent, skep 'directory'"),
        ("get_database", raises_the_wrong_type, "'NoSuchObjectException', skep 'MetaException'"),
    ],
)
def test_tampering_is_reported(java4, side_of, method, tamper, report):
    with connect(java4.port) as client:
        tampered = Side(Tampered(client, method, tamper), java4.warehouse)
        java = side_of(java4)
        steps = (
            step
            for seed in range(10)
            for step in play(seed, all_kinds(), java, tampered, only=f"^{method}$")
        )
        assert report in str(next((step for step in steps if step.mismatches), "no mismatch"))
