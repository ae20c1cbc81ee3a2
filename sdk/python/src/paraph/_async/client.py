"""The client, which holds the settings and the connections."""

from types import EllipsisType
from typing import Self

import httpx

from paraph._async import operations
from paraph._async.documents import AsyncDocuments
from paraph._async.transport import AsyncTransport
from paraph._settings import Settings, clean_base_url, clean_key


class AsyncParaph:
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
        http_client: httpx.AsyncClient | None = None,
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
        self._transport = transport = AsyncTransport(settings, http_client or httpx.AsyncClient())
        self.api_keys = operations.AsyncAPIKeys(transport)
        self.batches = operations.AsyncBatches(transport)
        self.documents = AsyncDocuments(transport)
        self.fields = operations.AsyncFields(transport)
        self.public_links = operations.AsyncPublicLinks(transport)
        self.signers = operations.AsyncSigners(transport)
        self.templates = operations.AsyncTemplates(transport)
        self.test_helpers = operations.AsyncTestHelpers(transport)
        self.webhook_endpoints = operations.AsyncWebhookEndpoints(transport)

    @property
    def base_url(self) -> str:
        """The service's address, without /api/v1."""
        return self._transport.settings.base_url

    async def close(self) -> None:
        """Closes the connections."""
        if self._owns_http:
            await self._transport.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(base_url={self.base_url!r})"
