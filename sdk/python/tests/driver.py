"""Makes one call for each line of input, for the scenarios in e2e/clients. Usage: python driver.py sync|async"""

import asyncio
import base64
import inspect
import json
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any

import paraph

Command = dict[str, Any]

ACTIONS: dict[str, Callable[[Any, Command], Any]] = {
    "send_file": lambda p, c: p.documents.send_file(c["path"], idempotency_key=c.get("idempotency_key"), **c["params"]),
    "wait_sealed": lambda p, c: p.documents.wait_for_sealed(c["id"]),
    "retrieve": lambda p, c: p.documents.retrieve(c["id"]),
    "send": lambda p, c: p.documents.send(c["id"], **c.get("params") or {}),
    "delete": lambda p, c: p.documents.delete(c["id"]),
    "list": lambda p, c: p.documents.list(**c.get("params") or {}),
    "send_template": lambda p, c: p.templates.send(c["id"], **c["params"]),
    "verify_webhook": lambda _, c: paraph.verify_webhook(
        base64.b64decode(c["body"]), c.get("headers"), c.get("secret", "")
    ),
}


def call_sync(command: Command) -> Any:
    with paraph.Paraph(command["key"], base_url=command["base_url"]) as client:
        result = ACTIONS[command["action"]](client, command)
        return list(result) if isinstance(result, Iterator) else result


async def call_async(command: Command) -> Any:
    async with paraph.AsyncParaph(command["key"], base_url=command["base_url"]) as client:
        result = ACTIONS[command["action"]](client, command)
        if isinstance(result, AsyncIterator):
            return [item async for item in result]
        return await result if inspect.isawaitable(result) else result


def describe(error: paraph.ParaphError) -> dict[str, Any]:
    match error:
        case paraph.APIError():
            return {"kind": "api"} | {name: vars(error)[name] for name in ("status", "code", "errors", "retry_after")}
        case paraph.StorageError():
            return {"kind": "storage", "status": error.status}
        case paraph.APIConnectionError():
            return {"kind": "connection"}
        case paraph.DocumentStoppedError():
            return {"kind": "stopped", "document": error.document, "signer": error.signer}
        case paraph.IntegrityError():
            return {"kind": "integrity"}
        case paraph.WebhookVerificationError():
            return {"kind": "signature"}
    raise error


def answer(mode: str, command: Command) -> dict[str, Any]:
    try:
        result = asyncio.run(call_async(command)) if mode == "async" else call_sync(command)
    except paraph.ParaphError as error:
        return {"error": describe(error) | {"message": str(error)}}
    if isinstance(result, bytes):
        Path(command["path"]).write_bytes(result)
        result = None
    return {"result": result}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(answer(sys.argv[1], json.loads(line))), flush=True)
