import pytest

pytest.register_assert_rewrite("tests.durability.households", "tests.durability.ledger")
