# Generated from _async/client.py by `make openapi`. Do not edit.
"""The client, which holds the settings and the connections."""

from types import EllipsisType
from typing import Self

import httpx

from paraph._settings import Settings, clean_base_url, clean_key
from paraph._sync import operations
from paraph._sync.documents import Documents
from paraph._sync.transport import Transport


class Paraph:
    """A client for one API key. It is safe for concurrent use, so make one and keep it."""

    def __init__(
        self,
        api_key: str | EllipsisType | None = ...,
        *,
        base_url: str | None = None,
        language: str = "en",
        timeout: float = 60,
        max_retries: int = 4,
        max_retry_delay: float = 30,
        http_client: httpx.Client | None = None,
    ) -> None:
        """Makes no request.

        Args:
            api_key: If it is left out, the variable PARAPH_API_KEY. None is refused.
            base_url: The service's address, with or without /api/v1. By default, the variable PARAPH_BASE_URL.
            language: "en" or "de", for the `detail` of errors.
            timeout: For how many seconds the other side may be silent in one attempt.
            max_retries: How often a request is repeated after a lost answer, a 429 or a 5xx.
            max_retry_delay: The longest pause in seconds. If Retry-After asks for more, the error is raised at once.
            http_client: For a proxy or certificates of your own. You close it yourself.
        """
        settings = Settings(
            clean_key(api_key), clean_base_url(base_url), language, timeout, max_retries, max_retry_delay
        )
        self._owns_http = http_client is None
        self._transport = transport = Transport(settings, http_client or httpx.Client())
        self.api_keys = operations.APIKeys(transport)
        self.batches = operations.Batches(transport)
        self.documents = Documents(transport)
        self.fields = operations.Fields(transport)
        self.public_links = operations.PublicLinks(transport)
        self.signers = operations.Signers(transport)
        self.templates = operations.Templates(transport)
        self.test_helpers = operations.TestHelpers(transport)
        self.webhook_endpoints = operations.WebhookEndpoints(transport)

    @property
    def base_url(self) -> str:
        """The service's address, without /api/v1."""
        return self._transport.settings.base_url

    def close(self) -> None:
        """Closes the connections."""
        if self._owns_http:
            self._transport.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(base_url={self.base_url!r})"
