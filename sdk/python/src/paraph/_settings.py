"""A client's settings, checked when it is made."""

import os
import re
from dataclasses import dataclass, field
from types import EllipsisType

import httpx

API_PATH = "/api/v1"


@dataclass(frozen=True)
class Settings:
    api_key: str = field(repr=False)
    base_url: str
    language: str
    timeout: float
    max_retries: int
    max_retry_delay: float


def clean_key(given: str | EllipsisType | None) -> str:
    # A test key from an unset variable must not fall back to a key that may be live.
    key = (os.environ.get("PARAPH_API_KEY", "") if given is ... else given or "").strip()
    if not key:
        raise ValueError("There is no API key. Pass api_key, or leave that out and set PARAPH_API_KEY.")
    # httpx would refuse it too, but quotes the header in its error.
    if not re.fullmatch("[!-~]+", key):
        raise ValueError("The API key contains a space or another character that no key has. Copy it again.")
    return key


def clean_base_url(given: str | None) -> str:
    address = (os.environ.get("PARAPH_BASE_URL", "") if given is None else given).strip()
    if not address:
        raise ValueError("There is no address of the service. Pass base_url, or set PARAPH_BASE_URL.")
    if not _is_plain_url(address):
        # The value is not quoted, because it may be the key or hold a password.
        raise ValueError("base_url must look like https://host or https://host/stage, with no user name or query.")
    return address.rstrip("/").removesuffix(API_PATH)


def _is_plain_url(address: str) -> bool:
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, ValueError):
        return False
    return url.scheme in ("http", "https") and bool(url.host) and not url.userinfo and not re.search("[?# ]", address)
