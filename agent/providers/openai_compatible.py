"""Ollama, llama.cpp and any other server that speaks OpenAI's chat API."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import openai

from agent.errors import ContextOverflowError, ModelError, ToolsUnsupportedError
from agent.events import Delta, Reasoning
from agent.messages import Message
from agent.providers import Narrow, Reply, ToolSchema, servers
from agent.providers.assembly import ReplyAssembler
from agent.providers.bounds import bound_response
from agent.providers.wire import wire_messages
from agent.settings import ModelSettings
from netops.masking import MASK

_RETRY_WAITS = (0.3, 1.5)
_CONNECT_SECONDS = 5
_NO_TOOLS = ("does not support tools", "--jinja", "enable-auto-tool-choice")  # Ollama, llama.cpp, vLLM
_OVERFLOW = ("context size", "context length", "context window", "maximum model length")
_NO_REMARKS = ("either content or tool_calls", "both content and tool calls")  # older Mistral: tokenizer, template


class OpenAICompatible:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._thinking_field: str | None = None  # the one that this server writes, so no other server is sent it
        self._takes_thinking = True
        self._takes_remarks = True
        self._narrowings = ["response_format", "reasoning_effort", "chat_template_kwargs"]  # those not yet refused
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            # The SDK refuses an empty key, and with None it would send OPENAI_API_KEY to this server.
            api_key=(settings.api_key and settings.api_key.get_secret_value()) or "none",
            timeout=openai.Timeout(settings.timeout, connect=_CONNECT_SECONDS),
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=not servers.is_local(settings), event_hooks={"response": [bound_response]}
            ),
        )

    async def reply(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSchema],
        emit: Callable[[Delta | Reasoning], None],
        narrow: Narrow | None = None,
    ) -> Reply:
        """A request is repeated only while nothing of its reply has come, so no text or call arrives twice."""
        waits = iter(_RETRY_WAITS)
        while True:
            assembler = ReplyAssembler({tool["name"] for tool in tools}, emit)
            try:
                await self._stream(self._request(messages, tools) | self._narrowed(narrow), assembler)
                self._thinking_field = assembler.thinking_field or self._thinking_field
                reply = assembler.finish()
                return reply if self._takes_thinking else replace(reply, thinking="")
            except openai.APIError as error:
                if not assembler.size and self._leave_out_refused(error, messages, narrow):
                    continue
                if assembler.size or not _is_passing(error) or (wait := next(waits, None)) is None:
                    raise await self._explain(error, started=bool(assembler.size)) from None
            await asyncio.sleep(wait)

    async def context_length(self) -> int | None:
        return await servers.served_context_length(self._settings)

    async def parameters(self) -> float | None:
        return await servers.parameter_count(self._settings)

    async def aclose(self) -> None:
        await self._client.close()

    def _leave_out_refused(self, error: openai.APIError, messages: Sequence[Message], narrow: Narrow | None) -> bool:
        """Whether the server refused something that a request can do without. It is not sent again."""
        said = str(error).lower()
        if self._takes_remarks and any(sign in said for sign in _NO_REMARKS):
            self._takes_remarks = False
            return True
        invalid = isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError)
        if invalid and narrow and self._narrowings and not any(sign in said for sign in _OVERFLOW):
            named = [key for key in self._narrowings if key in said] or self._narrowings[-1:]
            self._narrowings = [key for key in self._narrowings if key not in named]
            return True
        sent_thinking = self._takes_thinking and any(message.thinking for message in messages)
        if invalid and sent_thinking and not any(sign in said for sign in _OVERFLOW):
            self._takes_thinking = False
            return True
        return False

    def _request(self, messages: Sequence[Message], tools: Sequence[ToolSchema]) -> dict[str, Any]:
        thinking_field = self._thinking_field if self._takes_thinking else None
        optional = {
            "tools": [{"type": "function", "function": tool} for tool in tools],
            "top_p": self._settings.top_p,
            "reasoning_effort": self._settings.reasoning_effort,
        }
        return {
            "model": self._settings.name,
            "messages": wire_messages(messages, thinking_field, self._takes_remarks),
            "temperature": self._settings.temperature,
            "stream": True,
            "stream_options": {"include_usage": True},
        } | {key: value for key, value in optional.items() if value}

    def _narrowed(self, narrow: Narrow | None) -> dict[str, Any]:
        if narrow is None:
            return {}
        shape = {"name": "choice", "schema": narrow.schema, "strict": True}
        optional = {
            "response_format": narrow.schema and {"type": "json_schema", "json_schema": shape},
            "reasoning_effort": "none",
            "chat_template_kwargs": {"enable_thinking": False},  # llama.cpp and vLLM
        }
        wanted = {key: optional[key] for key in self._narrowings if optional[key] and not narrow.thinks}
        return {"max_tokens": narrow.tokens, "temperature": 0, **wanted}

    async def _stream(self, request: dict[str, Any], assembler: ReplyAssembler) -> None:
        # Plain dictionaries keep the fields that OpenAI's types lack, and spare loading those types.
        stream = await self._client.post(
            "/chat/completions", body=request, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
        )
        async with stream:
            try:
                async for chunk in stream:
                    if isinstance(chunk, dict):
                        assembler.add(chunk)
                    if assembler.rambles:
                        break
            except (ValueError, TypeError, AttributeError):
                raise servers.not_a_model_server(self._settings) from None
        if assembler.finish_reason is None:
            raise self._broke_off() if assembler.size else servers.not_a_model_server(self._settings)

    async def _explain(self, error: openai.APIError, started: bool) -> ModelError:
        settings = self._settings
        if isinstance(error, openai.APITimeoutError) and not _never_connected(error):
            return ModelError(
                f"The model server at {settings.shown_url} was silent for {settings.timeout:g} seconds. "
                "Check its load, or raise model.timeout."
            )
        if isinstance(error, openai.APIConnectionError):
            return servers.no_server(settings) if _never_connected(error) and not started else self._broke_off()
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            return servers.key_rejected(settings)
        if isinstance(error, openai.NotFoundError):
            return await self._unknown_model()
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.message)
        if key := settings.api_key and settings.api_key.get_secret_value():
            said = said.replace(key, MASK)
        said = said[:500]
        if any(sign in said for sign in _NO_TOOLS):
            return ToolsUnsupportedError(said)
        if any(sign in said.lower() for sign in _OVERFLOW):
            return ContextOverflowError(
                f"The conversation does not fit the model's context ({said}). Start afresh with /clear, "
                "and set model.context_length to what the server gives."
            )
        return ModelError(f"The model server at {settings.shown_url} failed: {said}. See its log, then ask again.")

    async def _unknown_model(self) -> ModelError:
        try:
            names = ", ".join(model.name for model in await servers.list_models(self._settings))
        except ModelError:
            return servers.unknown_model(self._settings, "If it has, check that model.base_url ends in /v1.")
        return servers.unknown_model(self._settings, f"It has: {names or 'no models'}.")

    def _broke_off(self) -> ModelError:
        return ModelError(
            f"The model server at {self._settings.shown_url} broke off its reply. "
            "Check that it is running and has enough memory, then ask again."
        )


def _never_connected(error: BaseException) -> bool:
    return type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")


def _is_passing(error: openai.APIError) -> bool:
    if isinstance(error, openai.APIStatusError):
        return error.status_code in (408, 429, 500, 502, 503, 504)
    return type(error) is openai.APIConnectionError and not _never_connected(error)
