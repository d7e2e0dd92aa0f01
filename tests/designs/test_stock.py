import pytest

from protocol.components import Compartment, Inventory, Item
from tests.designs.drafts import accepted, refusal
from world.designs.components import authored_components


def ore(quantity, **fields):
    return {"Items": [{"Name": "ore", "Quantity": quantity, **fields}]}


def test_a_design_may_have_named_inventories_and_stack_limits():
    stock = ore(1, StackLimit=1) | {"Named": {"till": {"Slots": 2} | ore(999)}}
    assert authored_components(accepted(components={"inventory": stock}).components) == {
        "inventory": Inventory(
            8, (Item("ore", 1, stack_limit=1),), {"till": Compartment(2, (Item("ore", 999),))}
        )
    }


@pytest.mark.parametrize(
    ("stock", "words"),
    [
        (ore(2, StackLimit=1), "its StackLimit is 1"),
        (ore(1, StackLimit=1_000_001), "StackLimit"),
        (ore(500) | {"Named": {"till": ore(501)}}, "1,000 in all"),
        ({"Named": {"till": ore(1, Issuer="world")}}, "Issuer is the server's"),
        ({"Named": {"till": ore(-1)}}, "Quantity"),
        ({"Named": {"till": {"Slots": 65}}}, "Slots"),
        ({"Named": {"": {}}}, "its name"),
        ({"Named": {f"n{number}": {} for number in range(9)}}, "the limit is 8"),
    ],
)
def test_named_inventories_keep_to_the_same_bounds(stock, words):
    assert words in refusal(components={"inventory": stock})
