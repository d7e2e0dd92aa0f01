"""The designs in the guide that models are given."""

import json
import re

from world.tools.guides import GUIDES


def guide_designs():
    """By name."""
    examples = map(json.loads, re.findall(r"```json\n(.*?)```", GUIDES["design"].read(), re.DOTALL))
    return {example["name"]: example for example in examples}
