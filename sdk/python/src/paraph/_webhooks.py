"""Checks that a webhook delivery comes from Paraph."""

import hmac
import json
import re
import time
from collections.abc import Iterable, Sequence
from typing import Protocol, cast

from paraph import types
from paraph._errors import WebhookVerificationError


class Headers(Protocol):
    """A dict, or the headers of any web framework."""

    def items(self) -> Iterable[tuple[str, object]]: ...


def verify_webhook(
    body: bytes | bytearray | str,
    headers: Headers | str | None,
    secret: str | Sequence[str],
    *,
    tolerance: float = 300,
    now: float | None = None,
) -> types.WebhookEvent:
    """Returns a delivery's event, or raises `WebhookVerificationError`. An event of a new type is returned too.

    Args:
        body: The request's body exactly as it arrived.
        headers: The request's headers, with any operator's prefix, or the value of the signature header.
        secret: The endpoint's secret. While you rotate it, give the old and the new.
        tolerance: How many seconds the signature's time may be from `now`, either way.
        now: The Unix time of arrival, for a delivery that has waited in a queue.
    """
    if not isinstance(body, bytes | bytearray | str):
        raise TypeError(
            f"The body must be the bytes that arrived, not {type(body).__name__}: parsed JSON cannot be verified. "
            "Use request.get_data() in Flask, request.body in Django, or await request.body() in FastAPI."
        )
    raw = body.encode(errors="replace") if isinstance(body, str) else bytes(body)
    # Anyone can sign with an empty secret, which is what an unset variable gives.
    given = [secret] if isinstance(secret, str) else secret or []
    keys = [each.strip().encode() for each in given if each and each.strip()]
    if not keys:
        raise WebhookVerificationError("The webhook secret is empty. Give the one that came with the endpoint.")

    timestamp, signatures = _split(headers if isinstance(headers, str) else _find_signature(headers or {}))
    expected = [hmac.new(key, f"{timestamp}.".encode() + raw, "sha256").hexdigest() for key in keys]
    if not any(hmac.compare_digest(signature, each) for signature in signatures for each in expected):
        raise WebhookVerificationError(
            "The signature does not match. Check the secret, and that the body was not parsed and written again."
        )
    if not abs((time.time() if now is None else now) - int(timestamp)) <= tolerance:
        raise WebhookVerificationError(f"The signature's time is more than {tolerance:g} seconds from this clock.")
    return _parse(raw)


def _find_signature(headers: Headers) -> str:
    """Tells Paraph's signature from one that a proxy added by the event id that shares its prefix."""
    # WSGI spells a name as HTTP_SVC_SIGNATURE.
    named = [(name.lower().replace("_", "-"), str(value)) for name, value in headers.items()]
    wanted = {name.removesuffix("event-id") + "signature" for name, _ in named if name.endswith("-event-id")}
    return ",".join(value for name, value in named if name in (wanted or {"svc-signature"}))


def _split(header: str) -> tuple[str, list[str]]:
    parts = [part.strip().partition("=") for part in header.split(",")]
    timestamp = next((value for name, _, value in parts if name == "t"), "")
    signatures = [value for name, _, value in parts if name == "v1" and value.isascii()]
    if not re.fullmatch("[0-9]{1,12}", timestamp) or not signatures:
        raise WebhookVerificationError("The signature header, such as Svc-Signature, is missing or malformed.")
    return timestamp, signatures


def _parse(body: bytes) -> types.WebhookEvent:
    try:
        event = json.loads(body)
    except ValueError:
        event = None
    if not isinstance(event, dict) or not {"id", "type", "data"} <= event.keys():
        raise WebhookVerificationError("The signed body is not an event.")
    return cast(types.WebhookEvent, event)
