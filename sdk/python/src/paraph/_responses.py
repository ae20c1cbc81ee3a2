"""Turns what httpx returns or raises into values and errors."""

import email.utils
import re
import time
from typing import Any

import httpx

from paraph._errors import APIConnectionError, APIError, APITimeoutError, StorageError

# The first is Paraph's. An answer that the gateway makes itself has only the second.
REQUEST_ID_HEADERS = ("X-Request-Id", "X-Amzn-RequestId")


def decode(response: httpx.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise APIError(
            "The answer is not the API's JSON. Check base_url.",
            status=response.status_code,
            request_id=_request_id(response),
        ) from None


def next_cursor(response: httpx.Response) -> str | None:
    """Takes only the cursor from the Link header, so that the key goes to no address that an answer names."""
    link = re.search(r'<([^>]*)>\s*;\s*rel="?next\b', response.headers.get("Link", ""))
    return httpx.URL(link[1]).params.get("cursor") if link else None


def api_error(response: httpx.Response) -> APIError:
    problem = _problem(response)
    # What a proxy writes is left out: it can be a whole page, and some quote the Authorization header.
    advice = "Check base_url." if response.status_code in (403, 404, *range(300, 400)) else ""
    foreign = f"{httpx.codes.get_reason_phrase(response.status_code) or 'Error'}, from something other than the API."
    return APIError(
        problem.get("detail") or f"{foreign} {advice}".strip(),
        status=response.status_code,
        code=problem.get("code"),
        errors=problem.get("errors") or [],
        request_id=_request_id(response),
        retry_after=_retry_after(response),
    )


def storage_error(response: httpx.Response) -> StorageError:
    # The rest of the body can repeat the URL's signature.
    code = re.search(r"<Code>(\w+)</Code>", response.text)
    return StorageError(status=response.status_code, code=code[1] if code else None, retry_after=_retry_after(response))


def connection_error(request: httpx.Request, cause: httpx.RequestError) -> APIConnectionError:
    kind = APITimeoutError if isinstance(cause, httpx.TimeoutException) else APIConnectionError
    error = kind(f"No answer from {request.url.netloc.decode()}: {str(cause) or type(cause).__name__}")
    error.__cause__ = cause
    return error


def _problem(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    is_problem = isinstance(body, dict) and all(isinstance(body.get(name), str) for name in ("code", "detail"))
    return body if is_problem else {}


def _request_id(response: httpx.Response) -> str | None:
    return next((response.headers[name] for name in REQUEST_ID_HEADERS if name in response.headers), None)


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return max(0.0, email.utils.mktime_tz(date) - time.time()) if date else None
