"""Decides whether and when a request is repeated.

Every request of the API can be: a POST keeps its idempotency key, and the other methods set or read a state.
"""

import random
import ssl
import time

import httpx

from paraph._errors import APIConnectionError, APIError, ParaphError, StorageError
from paraph._settings import Settings

FIRST_DELAY = 0.25


class Retries:
    """The attempts at one request."""

    def __init__(self, settings: Settings, deadline: float) -> None:
        self._settings = settings
        self._deadline = deadline
        self._left = settings.max_retries
        self._backoff = FIRST_DELAY
        self.may_have_run = False
        """Whether an attempt that failed may have been carried out all the same."""

    def pause_after(self, error: ParaphError) -> float | None:
        """Returns the seconds until the next attempt, or None if there is to be none."""
        asked = least_pause(error, self._settings)
        if asked is None or self._left <= 0:
            return None
        pause = min(asked + self._backoff * random.uniform(0.5, 1), self._settings.max_retry_delay)
        self._left -= 1
        self._backoff *= 2
        self.may_have_run = self.may_have_run or not _never_ran(error)
        return pause if time.monotonic() + pause < self._deadline else None


def least_pause(error: ParaphError, settings: Settings) -> float | None:
    """Returns the pause that a passing error asks for. It is None if waiting does not help, or takes too long."""
    if isinstance(error, APIConnectionError):
        return None if _is_untrusted_certificate(error) else 0
    if not isinstance(error, APIError | StorageError):
        return None
    # S3 sends RequestTimeout with the status 400.
    passes = error.status in (408, 429) or error.status >= 500
    passes = passes or error.code in ("idempotency_key_in_use", "RequestTimeout")
    asked = error.retry_after or 0
    return asked if passes and asked <= settings.max_retry_delay else None


def _never_ran(error: ParaphError) -> bool:
    unconnected = isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
    return unconnected or (isinstance(error, APIError) and error.status == 429)


def _is_untrusted_certificate(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
