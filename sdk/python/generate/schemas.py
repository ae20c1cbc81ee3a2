"""Writes a TypedDict for each object in the OpenAPI file, and an alias for each other schema."""

import graphlib
import json
import re
import textwrap
from typing import Any

Schema = dict[str, Any]

HEAD = '''"""The shapes of requests, answers and webhook events. The service may add members and values."""

import datetime
from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict
'''
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
# What documents.send_file takes from the files themselves.
FILE_MEMBERS = ("filename", "content_type", "size_bytes", "file_revision", "more_files")


def module(openapi: Schema, further: dict[str, Schema]) -> str:
    schemas = openapi["components"]["schemas"] | further
    schemas["SendFileParams"] = _without(schemas["CreateAndSendIn"], FILE_MEMBERS)
    events = [hook["post"]["requestBody"]["content"]["application/json"] for hook in openapi["webhooks"].values()]
    schemas["WebhookEvent"] = {
        "description": "Any event. Its type tells which.",
        "oneOf": [e["schema"] for e in events],
    }

    needs = {name: re.findall(r'"#/components/schemas/(\w+)"', json.dumps(schemas[name])) for name in sorted(schemas)}
    order = graphlib.TopologicalSorter(needs).static_order()
    return "\n\n".join([HEAD, *(_declaration(name, schemas[name]) for name in order)])


def annotation(schema: Schema, prefix: str = "", list_type: str = "list") -> str:
    """Returns the Python type of a schema. The prefix leads to the module of the named ones."""
    if "x-python" in schema:
        return str(schema["x-python"])
    if "$ref" in schema:
        return prefix + str(schema["$ref"]).rpartition("/")[2]
    if "allOf" in schema or "properties" in schema:
        raise ValueError(f"Give this schema a name in components, and no allOf: {schema}")
    if choices := schema.get("oneOf") or schema.get("anyOf"):
        return " | ".join(dict.fromkeys(annotation(choice, prefix, list_type) for choice in choices))
    if values := [schema["const"]] if "const" in schema else schema.get("enum"):
        literal = f"Literal[{', '.join(repr(value) for value in values if value is not None)}]"
        return f"{literal} | None" if None in values else literal
    kind = schema.get("type")
    if isinstance(kind, list):
        return " | ".join(annotation(schema | {"type": each}, prefix, list_type) for each in kind)
    if "prefixItems" in schema:
        # JSON has no tuples, so this arrives as a list.
        return annotation({"type": "array", "items": {"anyOf": schema["prefixItems"]}}, prefix, list_type)
    if kind == "array":
        return f"{list_type}[{annotation(schema.get('items', {}), prefix, list_type)}]"
    if kind == "object":
        entries = schema.get("additionalProperties")
        entry = annotation(entries, prefix, list_type) if isinstance(entries, dict) else "Any"
        # As a dict, one of several types would refuse a caller's dict[str, str].
        return f"{'Mapping' if ' | ' in entry else 'dict'}[str, {entry}]"
    return "Any" if kind is None else SCALARS[kind]


def docstring(text: str, depth: int) -> str:
    """Returns the lines of a docstring at a depth of indentation, or nothing if there is no text."""
    if not text:
        return ""
    indent = "    " * depth
    text = text.replace("\\", "\\\\").replace('"""', "'''")
    paragraphs = [textwrap.fill(part, 113 - len(indent), break_on_hyphens=False) for part in text.split("\n\n")]
    body = "\n\n".join(paragraphs)
    end = "\n" if "\n" in body else " " if body.endswith('"') else ""
    return textwrap.indent(f'"""{body}{end}"""\n', indent)


def _declaration(name: str, schema: Schema) -> str:
    if "properties" not in schema:
        return f"{name}: TypeAlias = {annotation(schema)}\n{docstring(schema.get('description', ''), 0)}"
    body = docstring(schema.get("description", ""), 1)
    for member, shape in schema["properties"].items():
        kind = annotation(shape) if member in schema.get("required", []) else f"NotRequired[{annotation(shape)}]"
        body += f"    {member}: {kind}\n{docstring(shape.get('description', ''), 1)}"
    return f"class {name}(TypedDict):\n{body or '    pass'}"


def _without(schema: Schema, members: tuple[str, ...]) -> Schema:
    return schema | {"properties": {name: shape for name, shape in schema["properties"].items() if name not in members}}
