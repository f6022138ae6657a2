"""The servers that run models: where each usually is, and which key it gets."""

from wherewasi.config.credentials.lookup import Credentials, checked_name, remedy_for
from wherewasi.config.settings import ModelSettings
from wherewasi.model.errors import ForbiddenError
from wherewasi.net.service import Service

USUAL_URLS = {"openai": "https://api.openai.com/v1", "ollama": "http://localhost:11434"}
_HOSTS_THAT_NEED_A_KEY = {"api.openai.com"}


def model_service(choice: ModelSettings, credentials: Credentials, section: str) -> Service:
    """Refuses before any of the user's text is sent, if the request is sure to need a key that is missing."""
    name = checked_name(choice.key or choice.provider)
    url = (choice.url or USUAL_URLS[choice.provider]).rstrip("/")
    service = Service(url, section, name, credentials.get(name))
    if service.key is None and (choice.key or service.host in _HOSTS_THAT_NEED_A_KEY):
        raise ForbiddenError(
            f"There is no {name} key, so nothing was sent to {service.label}.", remedy_for(name)
        )
    return service
