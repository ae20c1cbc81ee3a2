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

    signatures = [signature for header in _signature_headers(headers) if (signature := _split(header))]
    if not signatures:
        raise WebhookVerificationError("The signature header, such as Svc-Signature, is missing or malformed.")
    timestamp = next((at for at, digests in signatures if _matches(digests, f"{at}.".encode() + raw, keys)), None)
    if timestamp is None:
        raise WebhookVerificationError(
            "The signature does not match. Check the secret, and that the body was not parsed and written again."
        )
    if not abs((time.time() if now is None else now) - int(timestamp)) <= tolerance:
        raise WebhookVerificationError(f"The signature's time is more than {tolerance:g} seconds from this clock.")
    return _parse(raw)


def _signature_headers(headers: Headers | str | None) -> list[str]:
    """The header's prefix is the operator's choice. One that a proxy added does no harm, since it cannot match."""
    if isinstance(headers, str):
        return [headers]
    # WSGI spells a name as HTTP_SVC_SIGNATURE.
    return [
        str(value) for name, value in (headers or {}).items() if name.lower().endswith(("-signature", "_signature"))
    ]


def _split(header: str) -> tuple[str, list[str]] | None:
    """Returns the time and the digests, or None if the header has another form."""
    parts = [part.strip().partition("=") for part in header.split(",")]
    timestamp = next((value for name, _, value in parts if name == "t"), "")
    digests = [value for name, _, value in parts if name == "v1" and value.isascii()]
    return (timestamp, digests) if re.fullmatch("[0-9]{1,12}", timestamp) and digests else None


def _matches(digests: list[str], signed: bytes, keys: list[bytes]) -> bool:
    expected = [hmac.new(key, signed, "sha256").hexdigest() for key in keys]
    return any(hmac.compare_digest(digest, each) for digest in digests for each in expected)


def _parse(body: bytes) -> types.WebhookEvent:
    try:
        event = json.loads(body)
    except ValueError:
        event = None
    if not isinstance(event, dict) or not {"id", "type", "data"} <= event.keys():
        raise WebhookVerificationError("The signed body is not an event.")
    return cast(types.WebhookEvent, event)
