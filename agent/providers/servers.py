"""What a model server says about itself, beyond the chat API."""

import asyncio
import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import httpx

from agent.errors import ModelError
from agent.settings import ModelSettings
from netops.identifiers import is_loopback

# Limit: Other answer of the model server (bytes). A list of models, an error, or one line of a stream.
MAX_ANSWER_BYTES = 8 * 2**20
_TIMEOUT = 5
_SIZE = re.compile(r"(\d{1,6}(?:\.\d{1,6})?) ?([KMBT])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ModelInfo:
    name: str
    tools: bool | None  # None where the server does not say
    thinking: bool = False


async def list_models(settings: ModelSettings) -> list[ModelInfo]:
    """The server's models, those that can call tools first."""
    async with _client(settings) as client:
        try:
            names = [str(model["id"]) for model in (await _answer(client, f"{settings.base_url}/models"))["data"] or ()]
        except httpx.HTTPStatusError as error:
            refused = error.response.status_code in (401, 403)
            raise (key_rejected if refused else not_a_model_server)(settings) from None
        except httpx.TransportError:
            raise no_server(settings) from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError):
            raise not_a_model_server(settings) from None
        details = await asyncio.gather(*(_optional(client, "/api/show", {"model": name}) for name in names))
    models = []
    for name, detail in zip(names, details, strict=True):
        able = _at(detail, "capabilities", kind=list)
        models.append(ModelInfo(name, "tools" in able, "thinking" in able) if able else ModelInfo(name, None))
    return sorted(models, key=lambda model: (model.tools is False, model.name))


async def check_model(settings: ModelSettings) -> ModelInfo:
    """The configured model, if the server has it."""
    models = await list_models(settings)
    for model in models:
        if model.name in spellings(settings.name):
            return model
    raise unknown_model(settings, f"It has: {', '.join(model.name for model in models) or 'no models'}.")


async def served_context_length(settings: ModelSettings) -> int | None:
    """The context that the server really gives the model. Ollama tells it only once the model is loaded."""
    async with _client(settings) as client:
        loaded = _listed(await _optional(client, "/api/ps"), "models", "name", settings.name)
        length = _at(loaded, "context_length", kind=int)
        if not loaded:  # llama.cpp
            length = _at(await _optional(client, "/props"), "default_generation_settings", "n_ctx", kind=int)
        if not length:  # vLLM, where a LoRA adapter has the length of its parent
            models = await _optional(client, f"{settings.base_url}/models")
            card = _listed(models, "data", "id", settings.name)
            parent = _listed(models, "data", "id", _at(card, "parent", kind=str))
            length = _at(card, "max_model_len", kind=int) or _at(parent, "max_model_len", kind=int)
    return length if length and length > 0 else None


async def parameter_count(settings: ModelSettings) -> float | None:
    """The model's size, as Ollama and llama.cpp report it."""
    async with _client(settings) as client:
        shown = await _optional(client, "/api/show", {"model": settings.name or ""})
        size = _at(shown, "model_info", "general.parameter_count", kind=int)
        if not size and (label := _SIZE.fullmatch(_at(shown, "details", "parameter_size", kind=str) or "")):
            size = float(label[1]) * 1000 ** " KMBT".index(label[2].upper())
        if not size:  # llama.cpp serves its one model under any name
            models = await _optional(client, f"{settings.base_url}/models")
            cards = _at(models, "data", kind=list) or []
            card = cards[0] if len(cards) == 1 else _listed(models, "data", "id", settings.name)
            size = _at(card, "meta", "n_params", kind=int)
    return size if size and size > 0 else None


def is_local(settings: ModelSettings) -> bool:
    """A server on this machine is never reached through a proxy, which would see every question."""
    return is_loopback(urlsplit(settings.base_url).hostname or "")


def spellings(name: str | None) -> tuple[str, ...]:
    """The names under which a server may list a model: Ollama adds the default tag."""
    return (name, f"{name}:latest") if name else ()


def unknown_model(settings: ModelSettings, offer: str) -> ModelError:
    if not settings.name:
        return ModelError(f"No model is chosen for {settings.shown_url}. {offer} Set model.name or PALAPA_MODEL.")
    return ModelError(
        f"The server at {settings.shown_url} does not have the model {settings.name!r}. {offer} "
        f"Set model.name or PALAPA_MODEL, or fetch it with `ollama pull {settings.name}`."
    )


def no_server(settings: ModelSettings) -> ModelError:
    return ModelError(
        f"Cannot reach the model server at {settings.shown_url}. Start it (`ollama serve`; Ollama is at "
        "https://ollama.com), or set model.base_url or PALAPA_BASE_URL to a server that is running."
    )


def not_a_model_server(settings: ModelSettings) -> ModelError:
    return ModelError(
        f"The server at {settings.shown_url} does not answer as an OpenAI-compatible model server. "
        "Check model.base_url or PALAPA_BASE_URL: the address usually ends in /v1."
    )


def key_rejected(settings: ModelSettings) -> ModelError:
    return ModelError(
        f"The model server at {settings.shown_url} rejected the API key. Set model.api_key or PALAPA_API_KEY."
    )


def _client(settings: ModelSettings) -> httpx.AsyncClient:
    key = settings.api_key and settings.api_key.get_secret_value()
    return httpx.AsyncClient(
        base_url=settings.base_url.removesuffix("/v1"),
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=_TIMEOUT,
        trust_env=not is_local(settings),
        verify=settings.base_url.lower().startswith("https"),  # loading certificates holds the event loop up
    )


def _at(answer: Any, *keys: str, kind: type) -> Any:
    """The value under `keys` if it is of that kind. Another server may use the same route for something else."""
    for key in keys:
        answer = answer.get(key) if isinstance(answer, dict) else None
    return answer if isinstance(answer, kind) else None


def _listed(answer: Any, under: str, key: str, name: str | None) -> Any:
    """The entry for this model in one of the server's lists."""
    entries = _at(answer, under, kind=list) or ()
    return next((entry for entry in entries if _at(entry, key, kind=str) in spellings(name)), None)


async def _answer(client: httpx.AsyncClient, path: str, body: dict[str, str] | None = None) -> Any:
    content = bytearray()
    async with client.stream("POST" if body else "GET", path, json=body) as response:
        async for chunk in response.raise_for_status().aiter_bytes():
            content += chunk
            if len(content) > MAX_ANSWER_BYTES:
                raise ValueError("no model server's answer is this long")
    return json.loads(content)


async def _optional(client: httpx.AsyncClient, path: str, body: dict[str, str] | None = None) -> dict[str, Any]:
    """The answer of a route that only some servers have; empty where there is none."""
    try:
        answer = await _answer(client, path, body)
    except (httpx.HTTPError, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}
