"""Single requests: what is sent, what is repeated, and what is raised."""

import datetime
import email.utils
import os
import pickle
import ssl
import time
import unittest
from types import MappingProxyType
from typing import Any
from unittest import mock

import httpx

import scripted
from paraph import APIConnectionError, APIError, APITimeoutError, Paraph
from scripted import BASE_URL, KEY, ok, problem


class Requests(scripted.ClientTest):
    def refusal(self, *answers: httpx.Response) -> APIError:
        self.script(*answers)
        with self.assertRaises(APIError) as raised:
            self.call(lambda p: p.documents.retrieve("d"))
        return raised.exception

    def test_a_repeat_keeps_its_key_and_body_and_a_new_call_does_not(self) -> None:
        self.script(httpx.ReadError("lost"), problem(409, "idempotency_key_in_use"), httpx.Response(502), ok({}))
        self.call(lambda p: p.documents.cancel("d", reason="Später"))
        self.assertEqual(len(self.requests), 4)
        self.assertEqual(len({(r.headers["Idempotency-Key"], r.content) for r in self.requests}), 1)
        self.call(lambda p: p.documents.cancel("d", reason="Später"))
        self.assertEqual(len({r.headers["Idempotency-Key"] for r in self.requests}), 2)

    def test_the_order_of_keywords_does_not_change_the_body(self) -> None:
        self.script(ok({}))
        self.call(lambda p: p.documents.send("d", subject="s", expiry_days=3))
        self.call(lambda p: p.documents.send("d", expiry_days=3, subject="s"))
        self.assertEqual([r.content for r in self.requests], [b'{"expiry_days":3,"subject":"s"}'] * 2)

    def test_pauses_grow_and_attempts_end(self) -> None:
        self.script(httpx.ReadTimeout(""))
        with self.assertRaisesRegex(APITimeoutError, "No answer from sign.example: ReadTimeout"):
            self.call(lambda p: p.api_keys.current())
        self.assertEqual(len(self.requests), 5)
        for pause, most in zip(self.pauses, [0.25, 0.5, 1, 2], strict=True):
            self.assertTrue(most / 2 <= pause <= most, self.pauses)

    def test_retry_after_is_kept_to(self) -> None:
        self.script(problem(429, "rate_limited", {"Retry-After": "30"}), ok({}))
        self.call(lambda p: p.api_keys.current())
        self.assertEqual(self.pauses, [30])

    def test_a_long_retry_after_is_an_error_at_once(self) -> None:
        for value in ("3600", email.utils.formatdate(time.time() + 3600, usegmt=True)):
            error = self.refusal(problem(429, "rate_limited", {"Retry-After": value}))
            self.assertAlmostEqual(error.retry_after or 0, 3600, delta=600)
            self.assertEqual((len(self.requests), self.pauses), (1, []))

    def test_an_untrusted_certificate_is_not_tried_again(self) -> None:
        refused = httpx.ConnectError("self-signed")
        refused.__context__ = ssl.SSLCertVerificationError()
        self.script(refused)
        with self.assertRaises(APIConnectionError):
            self.call(lambda p: p.api_keys.current())
        self.assertEqual(len(self.requests), 1)

    def test_a_delete_that_finds_nothing_succeeds_only_if_it_may_have_run(self) -> None:
        self.script(httpx.ReadError("lost"), problem(404, "not_found"))
        self.assertIsNone(self.call(lambda p: p.documents.delete("d")))
        for first in (httpx.ConnectError("refused"), problem(429, "rate_limited")):
            self.script(first, problem(404, "not_found"))
            with self.assertRaises(APIError):
                self.call(lambda p: p.documents.delete("d"))

    def test_a_refusal_has_its_code_faults_and_request_id_and_survives_pickling(self) -> None:
        fault = {"loc": ["body", "signers", 0, "email"], "msg": "No address.", "type": "value_error"}
        error = self.refusal(problem(422, "validation_error", {"X-Request-Id": "r1"}, errors=[fault]))
        for each in (error, pickle.loads(pickle.dumps(error))):
            self.assertEqual((each.code, each.errors, each.request_id), ("validation_error", [fault], "r1"))
            self.assertEqual(
                str(each), "Refused. (422 validation_error, request r1); body.signers.0.email: No address."
            )
        self.assertEqual(len(self.requests), 1)

    def test_an_answer_from_something_else_is_an_error_that_quotes_nothing(self) -> None:
        for answer in (
            httpx.Response(403, html=f"<p>{KEY}</p>"),
            httpx.Response(403, json={"message": f"Bad header: Bearer {KEY}"}),
            httpx.Response(400, json=[KEY]),
            httpx.Response(200, html=f"<p>{KEY}</p>"),
            httpx.Response(302, headers={"Location": "https://other.example/"}),
        ):
            answer.headers["X-Amzn-RequestId"] = "g1"
            error = self.refusal(answer)
            self.assertEqual((error.status, error.code, error.request_id), (answer.status_code, None, "g1"))
            self.assertNotIn(KEY, repr(error))
            self.assertEqual(len(self.requests), 1)

    def test_paging_takes_only_the_cursor_and_goes_past_an_empty_page(self) -> None:
        link = '<https://other.example/documents?cursor={}&limit=9>; rel="next"'
        self.script(ok([1, 2], Link=link.format("a%2Bb")), ok([], Link=link.format("c")), ok([3]))
        found = self.call(lambda p: p.documents.list(q="a&b", status=["draft", "failed"], metadata={"order": "7"}))
        self.assertEqual(found, [1, 2, 3])
        query = {"q": "a&b", "status": "draft,failed", "metadata[order]": "7", "limit": "100"}
        self.assertEqual(
            [dict(r.url.params) for r in self.requests], [query, query | {"cursor": "a+b"}, query | {"cursor": "c"}]
        )
        self.assertEqual(
            {(r.url.host, r.url.path) for r in self.requests}, {("sign.example", "/prod/api/v1/documents")}
        )

    def test_a_time_filter_takes_a_date_or_a_time(self) -> None:
        self.script(ok([]))
        noon = datetime.datetime.fromisoformat("2027-03-02T12:00+01:00")
        self.call(lambda p: p.documents.list(created_after=datetime.date(2027, 3, 1), created_before=noon))
        query = self.requests[0].url.params
        self.assertEqual((query["created_after"], query["created_before"]), ("2027-03-01", "2027-03-02T11:00:00+00:00"))

    def test_values_can_be_any_mapping_of_text(self) -> None:
        self.script(ok({}))
        row: dict[str, str] = {"rent": "900"}
        self.call(lambda p: p.templates.send("t", signers=[], values=row))
        self.call(lambda p: p.templates.send("t", signers=[], values=MappingProxyType(row)))
        self.assertEqual([r.content for r in self.requests], [b'{"signers":[],"values":{"rent":"900"}}'] * 2)

    def test_an_id_stays_one_segment(self) -> None:
        self.script(ok({}))
        self.call(lambda p: p.documents.retrieve("a/b?c#d"))
        self.assertEqual(self.requests.pop().url.raw_path, b"/prod/api/v1/documents/a%2Fb%3Fc%23d")
        wrong: Any
        for wrong in ("", ".", "..", None):
            with self.assertRaisesRegex(ValueError, "signer_id must be an id"):
                self.call(lambda p: p.signers.delete("d", wrong))  # noqa: B023
        self.assertEqual(self.requests, [])

    def test_csv_goes_as_it_is_and_comes_back_as_text(self) -> None:
        self.script(ok({}), httpx.Response(200, text="\ufeffname\nJürgen\n"))
        self.call(lambda p: p.batches.create_from_csv("t", "name\nJürgen\n"))
        self.assertEqual(self.requests[0].headers["Content-Type"], "text/csv")
        self.assertEqual(self.requests[0].content, "name\nJürgen\n".encode())
        self.assertEqual(self.call(lambda p: p.batches.results("b")), "name\nJürgen\n")

    def test_ignored_members_are_logged(self) -> None:
        self.script(ok({}, **{"Paraph-Ignored": "phone"}))
        with self.assertLogs("paraph", "WARNING") as logs:
            self.call(lambda p: p.documents.send("d"))
        self.assertIn("ignored: phone", logs.output[0])


class AsyncRequests(Requests):
    asynchronous = True


class Settings(unittest.TestCase):
    def test_a_base_url_is_taken_as_people_paste_it(self) -> None:
        for suffix in ("", "/", "/api/v1", "/api/v1/\n"):
            with Paraph(f" {KEY}\n", base_url=BASE_URL + suffix) as client:
                self.assertEqual(repr(client), f"Paraph(base_url='{BASE_URL}')")
                self.assertNotIn(KEY, repr(vars(client)))

    def test_the_environment_is_read_only_for_what_is_not_given(self) -> None:
        with mock.patch.dict(os.environ, PARAPH_API_KEY=KEY, PARAPH_BASE_URL=BASE_URL), Paraph() as client:
            self.assertEqual(client.base_url, BASE_URL)
            for unset in ("", None):
                with self.assertRaisesRegex(ValueError, "no API key"):
                    Paraph(unset)

    def test_wrong_settings_are_refused_without_being_quoted(self) -> None:
        for key, address in [(f"{KEY}\nx", BASE_URL), (KEY, KEY), (KEY, f"https://a:{KEY}@h"), (KEY, "https://h?a")]:
            with self.assertRaises(ValueError) as raised:
                Paraph(key, base_url=address)
            self.assertNotIn(KEY, str(raised.exception))
