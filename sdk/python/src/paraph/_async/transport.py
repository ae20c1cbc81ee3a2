"""Makes requests to the API and the storage, and repeats them."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from paraph import _requests, _responses
from paraph._errors import APIError, ParaphError
from paraph._retry import Retries
from paraph._settings import API_PATH, Settings

PAGE_SIZE = 100
# httpx can hold the whole of a body to its timeout for writing, and 50 MB take minutes on a slow line.
UPLOAD_SECONDS = 600

log = logging.getLogger("paraph")


@dataclass(frozen=True)
class AsyncTransport:
    settings: Settings
    http: httpx.AsyncClient
    deadline: float = math.inf
    """When the wait that makes these requests ends, by time.monotonic."""

    async def call(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: Mapping[str, object] | None = None,
        csv: str | bytes | None = None,
        idempotency_key: str | None = None,
    ) -> httpx.Response:
        headers = _requests.api_headers(self.settings, method, idempotency_key)
        content = csv
        if csv is not None:
            headers["Content-Type"] = "text/csv"
        elif body is not None:
            headers["Content-Type"], content = "application/json", _requests.encode_body(body)
        url = self.settings.base_url + API_PATH + path
        params = _requests.encode_query(query) if query else None
        request = self.http.build_request(method, url, params=params, headers=headers, content=content)
        response = await self._send(request, _responses.api_error)
        if ignored := response.headers.get("Paraph-Ignored"):
            log.warning("%s %s does not know, and has ignored: %s", method, path, ignored)
        return response

    async def json(self, method: str, path: str, **parts: Any) -> Any:
        return _responses.decode(await self.call(method, path, **parts))

    async def items(self, path: str, params: Mapping[str, object]) -> AsyncIterator[Any]:
        query = {**params, "limit": params.get("limit") or PAGE_SIZE}
        while True:
            response = await self.call("GET", path, query=query)
            for item in _responses.decode(response):
                yield item
            # A search can give an empty page before its last.
            query["cursor"] = _responses.next_cursor(response)
            if not query["cursor"]:
                return

    async def storage(
        self, method: str, url: str, headers: Mapping[str, str] | None = None, content: bytes | None = None
    ) -> bytes:
        # Unlike build_request, this adds none of the headers and cookies that a caller's httpx client may have.
        request = httpx.Request(method, url, headers=headers, content=content)
        return (await self._send(request, _responses.storage_error, UPLOAD_SECONDS)).content

    async def _send(
        self, request: httpx.Request, refusal: Callable[[httpx.Response], ParaphError], write_seconds: float = 0
    ) -> httpx.Response:
        retries = Retries(self.settings, self.deadline)
        while True:
            # A wait's last look still gets a second.
            seconds = min(self.settings.timeout, max(self.deadline - time.monotonic(), 1))
            request.extensions = {"timeout": httpx.Timeout(seconds, write=max(seconds, write_seconds)).as_dict()}
            error: ParaphError
            try:
                # A redirect would turn a POST into a GET, and other authentication would replace the key.
                response = await self.http.send(request, auth=httpx.Auth(), follow_redirects=False)
            except httpx.RequestError as cause:
                error = _responses.connection_error(request, cause)
            else:
                if response.is_success:
                    return response
                error = refusal(response)
                # A DELETE has no idempotency key: if an earlier attempt worked, this one finds nothing.
                gone = isinstance(error, APIError) and error.code == "not_found"
                if request.method == "DELETE" and gone and retries.may_have_run:
                    return response
            pause = retries.pause_after(error)
            if pause is None:
                raise error
            log.info("Repeating a %s in %.1f s after: %s", request.method, pause, error)
            await asyncio.sleep(pause)


class AsyncResource:
    """A group of the client's methods."""

    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport
