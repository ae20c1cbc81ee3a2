"""A scripted service and a clock that only pauses move, for running one test on both clients."""

import asyncio
import inspect
import unittest
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any
from unittest import mock

import httpx

from paraph import AsyncParaph, Paraph

KEY = "svc_test_secret"
BASE_URL = "https://sign.example/prod"

Answer = httpx.Response | Exception


def ok(body: object, **headers: str) -> httpx.Response:
    return httpx.Response(200, json=body, headers=headers)


def problem(status: int, code: str, headers: dict[str, str] | None = None, **members: object) -> httpx.Response:
    return httpx.Response(status, json={"code": code, "detail": "Refused.", **members}, headers=headers)


class ClientTest(unittest.TestCase):
    """A subclass that sets `asynchronous` runs the same tests on AsyncParaph."""

    asynchronous = False

    def setUp(self) -> None:
        self.answers: list[Answer] = []
        """What the service answers, in order. The last is repeated."""
        self.requests: list[httpx.Request] = []
        self.pauses: list[float] = []
        self.enterContext(mock.patch("time.sleep", self.pauses.append))
        self.enterContext(mock.patch("asyncio.sleep", mock.AsyncMock(side_effect=self.pauses.append)))
        self.enterContext(mock.patch("time.monotonic", lambda: sum(self.pauses)))

    def script(self, *answers: Answer) -> None:
        self.answers = list(answers)
        self.requests.clear()
        self.pauses.clear()

    def call(self, use: Callable[[Paraph], Any], **http_options: Any) -> Any:
        """Returns what `use` gets from a client, with an iterator as a list."""
        http_options |= {"transport": httpx.MockTransport(self._answer), "trust_env": False}
        if not self.asynchronous:
            result = use(Paraph(KEY, base_url=BASE_URL, http_client=httpx.Client(**http_options)))
            return list(result) if isinstance(result, Iterator) else result
        client: Any = AsyncParaph(KEY, base_url=BASE_URL, http_client=httpx.AsyncClient(**http_options))
        return asyncio.run(_finish(use(client)))

    def _answer(self, request: httpx.Request) -> httpx.Response:
        self.requests.append(request)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, Exception):
            raise answer
        return httpx.Response(answer.status_code, headers=answer.headers, content=answer.content)


async def _finish(result: Any) -> Any:
    if isinstance(result, AsyncIterator):
        return [item async for item in result]
    assert inspect.isawaitable(result)
    return await result
