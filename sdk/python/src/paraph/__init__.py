"""Client for the API of Paraph, an electronic-signature service.

Start with `Paraph` or `AsyncParaph`. Requests and answers are dicts, whose shapes are in `paraph.types`.
"""

from paraph import types
from paraph._async.client import AsyncParaph
from paraph._errors import (
    APIConnectionError,
    APIError,
    APITimeoutError,
    DocumentStoppedError,
    IntegrityError,
    ParaphError,
    StorageError,
    WaitTimeoutError,
    WebhookVerificationError,
)
from paraph._files import File
from paraph._sync.client import Paraph
from paraph._webhooks import verify_webhook

__version__ = "0.1.0"

__all__ = [
    "APIConnectionError",
    "APIError",
    "APITimeoutError",
    "AsyncParaph",
    "DocumentStoppedError",
    "File",
    "IntegrityError",
    "Paraph",
    "ParaphError",
    "StorageError",
    "WaitTimeoutError",
    "WebhookVerificationError",
    "types",
    "verify_webhook",
]
