"""The connection to one endpoint, and the words for its failures."""

import re
from typing import Any

import httpx2
from pydantic import SecretStr

from story.errors import ModelError
from story.settings import on_this_computer

CONNECT_SECONDS = 10
_LOOKUP_SECONDS = 20
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}
_KEY_PART = 8
"""Characters of a key that give a word away, as servers repeat it cut, masked or escaped."""
_OVERLOADED = (429, 502, 503, 504, 529)


class OverloadError(ModelError):
    """A failure that too many calls at once can cause."""


class Server:
    def __init__(self, url: str, key: SecretStr | None) -> None:
        self.url = url
        self.root = url.removesuffix("/v1")
        self._key = key.get_secret_value() if key else ""
        try:
            self.http = httpx2.AsyncClient(
                trust_env=not on_this_computer(url),
                follow_redirects=False,
                timeout=httpx2.Timeout(_LOOKUP_SECONDS, connect=CONNECT_SECONDS),
                # With no idle connections there is nothing to close, and nothing tied to one event loop.
                limits=httpx2.Limits(max_keepalive_connections=0),
                event_hooks={"request": [self._sign]},
            )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            raise ModelError(f"Cannot reach {url} with the proxy or certificates set in the environment.") from None

    async def _sign(self, request: httpx2.Request) -> None:
        """The OpenAI client makes headers of several environment variables. They end here, and it never has the key."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["User-Agent"] = "talewright"
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    async def models(self) -> dict[str, dict[str, Any]]:
        """What the server says about each of its models, by name."""
        try:
            response = await self.http.get(f"{self.url}/models")
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise self.unreachable(error) from None
        body = _json(response)
        if not response.is_success and response.status_code != 404:
            raise self.refused(response.status_code, body)
        # Ollama with no models gives null.
        listed = body.get("data", False) if isinstance(body, dict) else body
        if response.is_success and (isinstance(listed, list) or (listed is None and body)):
            named = [entry for entry in listed or () if isinstance(entry, dict) and isinstance(entry.get("id"), str)]
            return {entry["id"]: entry for entry in named if entry["id"].strip() and entry["id"].isprintable()}
        raise ModelError(f"{self.url} gave no list of models. Check that it is an OpenAI-compatible address.")

    async def look_up(self, path: str, body: dict[str, Any] | None = None, **query: str) -> dict[str, Any]:
        """An answer from one kind of server's own API; empty where there is none."""
        try:
            response = await self.http.request("POST" if body else "GET", self.root + path, json=body, params=query)
        except httpx2.HTTPError:
            return {}
        found = _json(response)
        return found if response.is_success and isinstance(found, dict) else {}

    def unreachable(self, error: BaseException) -> ModelError:
        # The OpenAI client wraps the error that tells the cause.
        while not isinstance(error, httpx2.HTTPError | TimeoutError) and error.__cause__:
            error = error.__cause__
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError | httpx2.InvalidURL):
            cause = self.quote(str(error)) or "no answer"
            return OverloadError(
                f"Cannot connect to {self.url} ({cause}). Check the address, and that the server runs."
            )
        if isinstance(error, httpx2.TimeoutException | TimeoutError):
            return OverloadError(
                f"{self.url} did not answer in time. If it is slow, send it less with: talewright models --at-once 1"
            )
        return OverloadError(f"The connection to {self.url} broke off before the reply was complete.")

    def refused(self, status: int | None, body: object, wait: str = "") -> ModelError:
        """`wait` is the reply's Retry-After."""
        if status == 401:
            # Not quoted: servers repeat part of the key here.
            return ModelError(f"{self.url} {'refused the key' if self._key else 'needs a key'}. Run: talewright models")
        if status and 300 <= status < 400:
            return ModelError(f"{self.url} redirects elsewhere, which Talewright does not follow. Use the new address.")
        what = f"HTTP {status}" if status else "an error"
        said = self.quote(complaint(body))
        kind = OverloadError if status in _OVERLOADED else ModelError
        what += f" and asks for a wait of {wait} s" if re.fullmatch(r"\d{1,7}", wait) else ""
        return kind(f"{self.url} answered with {what}: {said}" if said else f"{self.url} answered with {what}.")

    def quote(self, text: str) -> str:
        """A server's words, fit to show: one short line without the key, a picture or control characters."""
        text = re.sub(r";base64,\S+", "", text)
        words = "".join(letter if letter.isprintable() else " " for letter in text).split()[:150]
        size = min(len(self._key), _KEY_PART)
        parts = {self._key[start : start + size] for start in range(len(self._key) - size + 1)} - {""}
        return " ".join("[key]" if any(part in word for part in parts) else word for word in words)[:300]


def complaint(body: object) -> str:
    """The message in an error body, wherever this server puts it."""
    if isinstance(body, dict):
        return complaint(body.get("error") or body.get("message") or body.get("detail"))
    text = str(body or "")
    return "" if text.lstrip().startswith("<") else text


def _json(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return response.text
