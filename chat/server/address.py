"""Where people open the server, which behind a proxy is not where it listens."""

import ipaddress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from chat.entrance import loopback_origins
from story.errors import TalewrightError

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    url: str
    origins: dict[str, str]
    """By the Host header."""

    @classmethod
    def public(cls, given: str) -> Self:
        """Written as a browser writes it in Origin."""
        try:
            parts = urlsplit(given)
            name, usual = (parts.hostname or "").encode("idna").decode(), _USUAL_PORTS[parts.scheme]
            port = parts.port or usual
            if not name or "@" in parts.netloc or parts.path.strip("/") or parts.query or parts.fragment:
                raise ValueError
        except (ValueError, KeyError):
            raise TalewrightError(
                "--address must be like https://stories.example.org or http://192.168.1.20:8000, with no path."
            ) from None
        name = f"[{name}]" if ":" in name else name
        host = name if port == usual else f"{name}:{port}"
        url = f"{parts.scheme}://{host}"
        return cls(url, {host: url, f"{name}:{port}": url})

    @classmethod
    def loopback(cls, host: str, port: int) -> Self:
        own = cls.public(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
        return cls(own.url, loopback_origins(port) | own.origins)

    @property
    def is_encrypted(self) -> bool:
        return self.url.startswith("https:")

    @property
    def is_exposed(self) -> bool:
        """Whether passwords would cross a network as they are."""
        return not self.is_encrypted and not is_loopback(urlsplit(self.url).hostname or "")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
