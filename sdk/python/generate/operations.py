"""Writes a method for each operation that takes an API key."""

import re
from dataclasses import dataclass

from generate.names import NAMES
from generate.schemas import Schema, annotation, docstring

HEAD = '''"""One method for each operation of the API."""

import builtins
from collections.abc import AsyncIterator
from typing import Unpack, cast

from paraph import types
from paraph._async.transport import AsyncResource
from paraph._requests import segment
'''
PAGING = "Goes through all pages, and asks for each when it is needed. `limit` is the size of a page."
# Query parameters for which the client writes more than the OpenAPI file says. A datetime is a date too.
WIDER: Schema = {name: {"x-python": "str | datetime.date"} for name in ("created_after", "created_before")}
PATH_PARAMETER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    definition: Schema

    @property
    def query(self) -> dict[str, Schema]:
        return {p["name"]: p for p in self.definition["parameters"] if p["in"] == "query"}

    @property
    def query_type(self) -> str:
        return str(self.definition["operationId"]).title().replace("-", "") + "Params"

    @property
    def bodies(self) -> Schema:
        return dict(self.definition.get("requestBody", {}).get("content", {}))

    @property
    def answers(self) -> Schema:
        responses = self.definition["responses"]
        return dict(responses[min(responses)].get("content", {}))


def read(openapi: Schema) -> dict[str, Operation]:
    """Returns the operations by id. The signer's interface takes a link and no key, and so is left out."""
    found = {
        definition["operationId"]: Operation(method.upper(), path, _resolve(definition, openapi))
        for path, item in openapi["paths"].items()
        for method, definition in item.items()
        if isinstance(definition, dict) and definition.get("security") != []
    }
    if odd := found.keys() ^ {operation for names in NAMES.values() for operation in names.values()}:
        raise SystemExit(f"sdk/python/generate/names.py and the OpenAPI file differ in: {', '.join(sorted(odd))}")
    return found


def _resolve(definition: Schema, openapi: Schema) -> Schema:
    """Puts shared parameters and responses in the place of the references to them."""

    def follow(part: Schema) -> Schema:
        if "$ref" not in part:
            return part
        *_, kind, name = part["$ref"].split("/")
        return dict(openapi["components"][kind][name])

    return definition | {
        "parameters": [follow(parameter) for parameter in definition.get("parameters", [])],
        "responses": {status: follow(response) for status, response in definition["responses"].items()},
    }


def parameter_schemas(operations: dict[str, Operation]) -> dict[str, Schema]:
    return {
        operation.query_type: {
            "properties": {
                name: (WIDER.get(name) or parameter["schema"]) | {"description": parameter.get("description", "")}
                for name, parameter in operation.query.items()
            },
            "required": [name for name, parameter in operation.query.items() if parameter.get("required")],
        }
        for operation in operations.values()
        if operation.query
    }


def module(operations: dict[str, Operation]) -> str:
    parts = [HEAD]
    for resource, names in NAMES.items():
        parts.append(f"class Async{resource}(AsyncResource):")
        for name, operation_id in names.items():
            operation = operations[operation_id]
            parts.append(_method(name, operation, csv=False))
            if "text/csv" in operation.bodies:
                parts.append(_method(f"{name}_from_csv", operation, csv=True))
    return "\n".join(parts)


def _method(name: str, operation: Operation, csv: bool) -> str:
    ids = PATH_PARAMETER.findall(operation.path)
    path = PATH_PARAMETER.sub(r"{segment('\1', \1)}", operation.path)
    path = f'f"{path}"' if ids else f'"{path}"'
    parameters = ["self", *(f"{each}: str" for each in ids), *(["csv: str | bytes"] if csv else []), "/"]
    arguments = [repr(operation.method), path]
    if operation.method == "POST":
        parameters += ["*", "idempotency_key: str | None = None"]
        arguments.append("idempotency_key=idempotency_key")
    if csv:
        arguments.append("csv=csv")
    elif body := operation.bodies.get("application/json"):
        parameters.append(f"**params: Unpack[{_type(body['schema'])}]")
        arguments.append("body=params")
    if operation.query:
        parameters.append(f"**params: Unpack[types.{operation.query_type}]")
        arguments.append("query=params")

    texts = [operation.definition["summary"] + ".", operation.definition.get("description", "")]
    if "cursor" in operation.query:
        item = _type(operation.answers["application/json"]["schema"]["items"])
        keyword, result, statement = "def", f"AsyncIterator[{item}]", f"return self._transport.items({path}, params)"
        texts = [texts[0], PAGING]
    else:
        keyword, (result, statement) = "async def", _request(operation, ", ".join(arguments))
    description = docstring("\n\n".join(filter(None, texts)), 2)
    return f"    {keyword} {name}({', '.join(parameters)}) -> {result}:\n{description}        {statement}\n"


def _request(operation: Operation, arguments: str) -> tuple[str, str]:
    """Returns a method's result type, and the statement that gets the result."""
    call = f"await self._transport.call({arguments})"
    if answer := operation.answers.get("application/json"):
        result = _type(answer["schema"])
        return result, f"return cast({result}, await self._transport.json({arguments}))"
    if any(media_type.startswith("text/") for media_type in operation.answers):
        # A CSV starts with a byte order mark for Excel, which the csv module would take for part of a name.
        return "str", f"return ({call}).content.decode('utf-8-sig')"
    return ("bytes", f"return ({call}).content") if operation.answers else ("None", call)


def _type(schema: Schema) -> str:
    # In a class with a method named list, the plain word means that method.
    return annotation(schema, "types.", "builtins.list")
