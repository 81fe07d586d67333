"""Putting a streamed reply together, whichever way the server splits it."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from agent.errors import ModelError
from agent.events import Delta, Reasoning
from agent.messages import ToolRequest, json_object, new_call_id
from agent.providers import Reply
from agent.providers.looping import LoopWatch

# Limit: Model reply (characters). Text, thinking and tool calls together.
MAX_REPLY_CHARACTERS = 1_000_000
# Limit: Tool calls in a reply. At most 16 are run.
MAX_REPLY_CALLS = 1000
_THINKING_FIELDS = ("reasoning", "reasoning_content")  # Ollama and vLLM; llama.cpp
_STRAY = "</think>"
_OPENING = ("<think>", "<tool_call>", _STRAY)
_JSON_STARTS = ("{", "```json")
_FENCE = re.compile(r"^```(?:json)?|```$")
# A small model may wrap a call in any tag or fence, or in nothing, and may write a remark before it.
_WRAPPING = re.compile(r"(?:\s|</?\w{1,20}>|```\w{0,10}|,)*+")
_LOOSE_CALL = re.compile(r'(?:\A|\n)\s{0,9}(?:<\w{1,20}>|```\w{0,10})?\s{0,9}\{\s{0,9}"name"')
_LOOSE_START = re.compile(r'(?:\A|\n)\s{0,9}(?:<\w{0,20}>?|`{1,3}\w{0,10})?\s{0,9}(?:\{\s{0,9}(?:"\w{0,4})?)?\Z')


@dataclass(slots=True)
class _Fragments:
    id: str
    index: int | None
    name: str = ""
    arguments: str = ""


class ReplyAssembler:
    """Emits as the answer only what is neither thinking nor a tool call written as text."""

    def __init__(self, tool_names: Collection[str], emit: Callable[[Delta | Reasoning], None]) -> None:
        self.finish_reason: str | None = None
        self.size = 0
        self.thinking_field: str | None = None
        self._thinking: list[str] = []
        self._strays = 0
        self._watch = LoopWatch()
        self._tool_names = tool_names
        self._emit = emit
        self._content: list[str] = []
        self._calls: list[_Fragments] = []
        self._usage: Mapping[str, Any] = {}
        self._held = ""  # text whose meaning depends on what comes next
        self._inside: str | None = None  # the tag that is open

    @property
    def rambles(self) -> bool:
        """A model that keeps closing a thought it never opened goes on to repeat its answer without end."""
        return self._strays > 1

    def add(self, chunk: Mapping[str, Any]) -> None:
        self._usage = chunk.get("usage") or self._usage
        for choice in chunk.get("choices") or ():
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or {}
            if field := next(filter(delta.get, _THINKING_FIELDS), None):
                self.thinking_field = field
                self._thinking.append(self._counted(delta[field]))
                self._emit(Reasoning(self._thinking[-1]))
            if content := delta.get("content"):
                self._held += self._counted(content)
                self._sort_text()
            for fragment in delta.get("tool_calls") or ():
                self._add_fragment(fragment)

    def finish(self) -> Reply:
        if self._inside == "<tool_call>":
            self._add_text_call(self._held)
        elif self._inside is None and not self._add_loose_calls(self._held):
            self._answer(self._held)
        # Ids are Palapa's own: servers leave them out, or repeat them from one reply to the next.
        calls = tuple(ToolRequest(new_call_id(), call.name, call.arguments) for call in self._calls)
        return Reply(
            content="".join(self._content).rstrip(),
            tool_calls=calls,
            cut_off=self.finish_reason == "length",
            prompt_tokens=self._usage.get("prompt_tokens") or 0,
            completion_tokens=self._usage.get("completion_tokens") or 0,
            thinking="".join(self._thinking),
        )

    def _counted(self, text: str) -> str:
        self.size += len(text)
        if self.size > MAX_REPLY_CHARACTERS:
            raise ModelError(
                f"The model's reply passed {MAX_REPLY_CHARACTERS:,} characters and was stopped. Ask again."
            )
        if text and self._watch.loops_with(text):
            raise ModelError("The model kept repeating itself and was stopped. Ask again in other words.")
        return text.encode(errors="replace").decode()

    def _add_fragment(self, fragment: Mapping[str, Any]) -> None:
        call_id, index, function = fragment.get("id") or "", fragment.get("index"), fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments") or ""
        # Some servers give every call index 0, so a new id is a new call.
        # Without ids, so is a name that follows whole arguments.
        call = next((c for c in reversed(self._calls) if c.index == index and call_id in ("", c.id)), None)
        if call is None or (name and json_object(call.arguments) is not None):
            self._add_call(call := _Fragments(call_id, index))
        if name != call.name:
            call.name += self._counted(name)
        call.arguments += self._counted(arguments if isinstance(arguments, str) else json.dumps(arguments))

    def _add_call(self, call: _Fragments) -> None:
        if len(self._calls) == MAX_REPLY_CALLS:
            raise ModelError(f"The model's reply passed {MAX_REPLY_CALLS:,} tool calls and was stopped. Ask again.")
        self._calls.append(call)

    def _sort_text(self) -> None:
        while self._held:
            tags = (self._inside.replace("<", "</"),) if self._inside else _OPENING
            found = [(at, tag) for tag in tags if (at := self._held.find(tag)) >= 0]
            if not found:
                self._release(tags)
                return
            at, tag = min(found)
            text, self._held = self._held[:at], self._held[at + len(tag) :]
            if self._inside == "<tool_call>":
                self._add_text_call(text)
            elif self._inside or tag != _STRAY or not self._add_loose_calls(text):
                self._pass_on(text)
            if tag == _STRAY and not self._inside:
                self._strays += 1
                if self.rambles:
                    self._held, self.finish_reason = "", "stop"
            else:
                self._inside = None if self._inside else tag

    def _release(self, tags: tuple[str, ...]) -> None:
        """Pass on all that cannot be the start of one of `tags`, or of a call written as bare JSON."""
        if self._inside == "<tool_call>":
            return
        start = self._held.lstrip()
        at_start = self._inside is None and not self._content and bool(self._tool_names)
        if at_start and any(start.startswith(each) or each.startswith(start) for each in _JSON_STARTS):
            return
        at = self._held.rfind("<")
        if at < 0 or not any(tag.startswith(self._held[at:]) for tag in tags):
            at = len(self._held)
        if self._inside is None and self._tool_names:
            loose = _LOOSE_CALL.search(self._held) or _LOOSE_START.search(self._held)
            at = min(at, loose.start()) if loose else at
        text, self._held = self._held[:at], self._held[at:]
        self._pass_on(text)

    def _pass_on(self, text: str) -> None:
        if self._inside is None:
            self._answer(text)
        elif text:
            self._emit(Reasoning(text))

    def _answer(self, text: str) -> None:
        if text := text if self._content else text.lstrip():
            self._content.append(text)
            self._emit(Delta(text))

    def _add_loose_calls(self, text: str) -> bool:
        """JSON that names a tool is a call where it ends the reply, or is in a tag. Elsewhere it is being talked about.

        Text after a tag is dropped: the model has made it up in place of the result.
        """
        pieces, at = [], 0
        while (wrapping := _WRAPPING.match(text, at)) and wrapping.end() < len(text):
            try:
                _, at = json.JSONDecoder(strict=False).raw_decode(text, wrapping.end())
            except (ValueError, RecursionError):
                if text.lstrip().startswith("<"):
                    break
                return False
            pieces.append(text[wrapping.end() : at])
        if not pieces or any(str((json_object(each) or {}).get("name")) not in self._tool_names for each in pieces):
            return False
        for piece in pieces:
            self._add_text_call(piece)
        return True

    def _add_text_call(self, text: str) -> None:
        """Tagged text is a call even when it is malformed, so that the model is told what is wrong with it."""
        written = json_object(_FENCE.sub("", text.strip())) or {}
        name = str(written.get("name", ""))
        arguments = written.get("arguments", written.get("parameters", {})) if written else text
        self._add_call(_Fragments("", -1, name, arguments if isinstance(arguments, str) else json.dumps(arguments)))
