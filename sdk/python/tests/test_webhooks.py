"""Which deliveries are accepted."""

import email.message
import hmac
import json
import unittest
from typing import Any

from paraph import WebhookVerificationError, verify_webhook

SECRET = "svc_whsec_new"
NOW = 1772442001
BODY = '{"id": "evt_1", "type": "a.new.type", "data": {"note": "ü"}}'.encode()


def sign(body: bytes = BODY, secret: str = SECRET, at: int = NOW) -> str:
    return f"t={at},v1=" + hmac.new(secret.encode(), b"%d.%s" % (at, body), "sha256").hexdigest()


def verify(**changes: Any) -> object:
    arguments: dict[str, Any] = {"body": BODY, "headers": sign(), "secret": SECRET, "now": NOW}
    return verify_webhook(**arguments | changes)


class Webhooks(unittest.TestCase):
    def test_a_signed_delivery_is_accepted_in_every_form(self) -> None:
        message = email.message.Message()
        message["Svc-Signature"] = sign()
        cases: list[dict[str, Any]] = [
            {"body": BODY.decode()},
            {"headers": message},
            {"headers": {"Proxy-Signature": "t=1,v1=a", "acme-signature": sign(), "ACME-EVENT-ID": "evt_1"}},
            {"headers": {"HTTP_ACME_SIGNATURE": sign(), "HTTP_ACME_EVENT_ID": "evt_1"}},
            {"headers": {"Acme-Signature": sign()}},
            {
                "headers": {
                    "Cdn-Event-Id": "1",
                    "Cdn-Signature": "t=1,v1=a",
                    "Svc-Event-Id": "1",
                    "Svc-Signature": sign(),
                }
            },
            {"headers": "v1=ü, v1=00, " + sign()},
            {"secret": ["svc_whsec_old", SECRET + "\n"]},
            {"now": NOW + 300},
            {"now": NOW - 900, "tolerance": 900},
        ]
        for changes in cases:
            with self.subTest(changes):
                self.assertEqual(verify(**changes), json.loads(BODY))

    def test_any_other_is_refused_with_its_cause(self) -> None:
        cases: list[tuple[dict[str, Any], str]] = [
            ({"body": BODY + b"\n"}, "does not match"),
            ({"secret": "svc_whsec_old"}, "does not match"),
            ({"headers": sign().replace(str(NOW), str(NOW + 1))}, "does not match"),
            ({"now": NOW + 301}, "more than 300 seconds"),
            ({"now": NOW - 301}, "more than 300 seconds"),
            ({"headers": {"A-Signature": f"t={NOW},v1=00", "Svc-Signature": sign(at=1)}}, "more than 300 seconds"),
            ({"secret": "", "headers": sign(secret="")}, "secret is empty"),
            ({"secret": ["", SECRET], "headers": sign(secret="")}, "does not match"),
            ({"secret": None}, "secret is empty"),
            ({"headers": None}, "missing or malformed"),
            ({"headers": {"Svc-Event-Id": "evt_1"}}, "missing or malformed"),
            ({"headers": f"t={'9' * 5000},v1=00"}, "missing or malformed"),
            ({"body": b"[]", "headers": sign(b"[]")}, "not an event"),
        ]
        for changes, cause in cases:
            with self.subTest(changes), self.assertRaisesRegex(WebhookVerificationError, cause):
                verify(**changes)

    def test_parsed_json_is_named_as_the_mistake(self) -> None:
        with self.assertRaisesRegex(TypeError, "parsed JSON cannot be verified"):
            verify(body=json.loads(BODY))
