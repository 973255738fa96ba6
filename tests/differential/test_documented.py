import pytest

from differential.differences import DIFFERENCES, UNPROVOKED
from peers.java_metastore import VERSIONS, calls_of
from support.documents import document, documented_calls


@pytest.mark.parametrize("name", [*(known.name for known in DIFFERENCES), *UNPROVOKED])
def test_deliberate_difference_is_documented(name):
    assert f"`{name}`" in document("compatibility.md")


@pytest.mark.parametrize("version", VERSIONS)
def test_every_call_of_hive_is_listed(version):
    served, missing = documented_calls()
    calls = calls_of(version)
    assert "get_table_req" in calls
    assert calls <= served | missing
