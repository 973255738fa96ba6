import pytest

from differential.differences import DIFFERENCES, UNPROVOKED
from support.server import REPOSITORY


@pytest.mark.parametrize("name", [*(known.name for known in DIFFERENCES), *UNPROVOKED])
def test_deliberate_difference_is_documented(name):
    assert f"`{name}`" in (REPOSITORY / "docs/compatibility.md").read_text()
