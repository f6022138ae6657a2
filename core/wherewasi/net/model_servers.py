"""The servers that run models: where each usually is, and which key it gets."""

import os
from urllib.parse import urlsplit

from wherewasi.config.credentials.lookup import Credentials, checked_name, remedy_for
from wherewasi.config.settings import ModelSettings
from wherewasi.model.errors import ForbiddenError, InvalidError
from wherewasi.model.hosts import EVERY_NETWORK, address_of, in_url
from wherewasi.net.service import Service

USUAL_URLS = {"openai": "https://api.openai.com/v1", "ollama": "http://localhost:11434"}
_OLLAMA_PORTS = {"": 11434, "http": 80, "https": 443}
_HOSTS_THAT_NEED_A_KEY = {"api.openai.com"}


def default_url(provider: str) -> str:
    """Return where a provider is if the settings do not say. Ollama's own client goes by OLLAMA_HOST."""
    named = os.getenv("OLLAMA_HOST", "").strip().strip("\"'").rstrip("/") if provider == "ollama" else ""
    if not named:
        return USUAL_URLS[provider]
    scheme, _, place = named.rpartition("://")
    try:
        parts = urlsplit(f"//{in_url(place.strip('[]')) if address_of(place) else place}")
        host, port = parts.hostname or "localhost", parts.port or _OLLAMA_PORTS[scheme]
    except (ValueError, KeyError):
        raise InvalidError(
            "OLLAMA_HOST is not a usable address.", "Set it to HOST:PORT, or unset it."
        ) from None
    # Stored vectors go by the address, so this machine has one spelling. 0.0.0.0 is meant for the server.
    host = "localhost" if host in (EVERY_NETWORK, "::", "127.0.0.1") else in_url(host)
    return f"{scheme or 'http'}://{host}:{port}{parts.path}"


def model_service(choice: ModelSettings, credentials: Credentials, section: str) -> Service:
    """Refuses before any of the user's text is sent, if the request is sure to need a key that is missing."""
    name = checked_name(choice.key or choice.provider)
    url = (choice.url or default_url(choice.provider)).rstrip("/")
    service = Service(url, section, name, credentials.get(name))
    if service.key is None and (choice.key or service.host in _HOSTS_THAT_NEED_A_KEY):
        raise ForbiddenError(
            f"There is no {name} key, so nothing was sent to {service.label}.", remedy_for(name)
        )
    return service
