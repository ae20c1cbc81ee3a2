"""Turns a method's arguments into the parts of a request."""

import datetime
import json
import re
import uuid
from collections.abc import Mapping
from urllib.parse import quote

from paraph._settings import Settings


def segment(name: str, value: str) -> str:
    """Keeps an id one segment of the path, so that it cannot lead to another route."""
    if not value or value in (".", ".."):
        raise ValueError(f"{name} must be an id, not {value!r}.")
    return quote(str(value), safe="")


def api_headers(settings: Settings, method: str, idempotency_key: str | None) -> dict[str, str]:
    headers = {
        "Authorization": f"Bearer {settings.api_key}",
        # An error that the gateway makes itself takes its type from this.
        "Accept": "application/problem+json, */*",
        "Accept-Language": settings.language,
    }
    if method == "POST":
        key = str(uuid.uuid4() if idempotency_key is None else idempotency_key).strip()
        if not re.fullmatch("[ -~]{1,255}", key):
            raise ValueError("idempotency_key must have 1 to 255 printable ASCII characters.")
        headers["Idempotency-Key"] = key
    return headers


def encode_body(params: Mapping[str, object]) -> bytes:
    # A repeat under one idempotency key must match byte for byte, in whatever order its dicts were built.
    return json.dumps(
        params, sort_keys=True, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_as_dict
    ).encode()


def _as_dict(value: object) -> dict[object, object]:
    if not isinstance(value, Mapping):
        raise TypeError(f"A value of the type {type(value).__name__} cannot be sent as JSON.")
    return dict(value)


def encode_query(params: Mapping[str, object]) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, value in params.items():
        if isinstance(value, Mapping):
            query |= {f"{name}[{key}]": str(entry) for key, entry in value.items()}
        elif isinstance(value, list | tuple):
            query[name] = ",".join(value)
        elif isinstance(value, datetime.datetime):
            query[name] = value.astimezone(datetime.UTC).isoformat()
        elif value is not None:
            query[name] = str(value)
    return query
