"""Prints the wire's JSON Schema, from which the browser client's types are generated."""

import sys

import orjson

from protocol._reference.catalogue import read_catalogue
from protocol._reference.json_schema import json_schema

sys.stdout.buffer.write(orjson.dumps(json_schema(read_catalogue())))
