"""The two or three small things that a small model is asked. All start alike, so a server reads that part once."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from agent.events import Delta, Reasoning
from agent.guide.wording import Statement, Wording
from agent.messages import Message
from agent.providers import Narrow, Reply
from agent.question.question import Question
from agent.question.terms import concepts_in, language_of, words_of

Ask = Callable[[Sequence[Message], Callable[[Delta | Reasoning], None], Narrow], Awaitable[Reply]]
MENU = {
    "fault": "something is broken or slow, or is all well",
    "history": "what happened earlier",
    "facts": "model, software, serial",
    "uptime": "time since boot",
    "inventory": "which devices and sites exist",
    "ports": "ports and their state",
    "traffic": "how busy links are",
    "hosts": "connected computers",
    "neighbors": "cabling",
    "vlans": "VLANs",
    "routes": "routing",
    "dhcp-pools": "addresses handed out",
    "cpu": "processor load",
    "temperature": "heat",
    "poe": "power to ports",
    "settings": "NTP, DNS, logins",
    "change": "an order to change a device",
    "general": "greeting or theory",
    "non-network": "people, money, weather",
    "other": "files, the web, other tools",
}
KINDS = ("question", "complaint", "order")
_RULES = f"""You are Palapa, a network engineer's assistant. Each message is one small task.
TOPIC: choose the topic. {"; ".join(f"{name} ({meaning})" for name, meaning in MENU.items())}.
KIND: is it a question, a complaint that something is wrong, or an order to change something?
SAY: answer in one short sentence, from the facts alone. Copy names and numbers exactly. Add nothing.
CHAT: answer briefly. You have read no device, so say nothing of this network."""
_EXAMPLES = (
    ("TOPIC\nWho signed off the new switches?", '{"choice":"non-network"}'),
    ("TOPIC\nIs rtr-4 sweating?", '{"choice":"temperature"}'),
    ("TOPIC\nThe tills keep freezing", '{"choice":"fault"}'),
    ("KIND\nsw-9 fan rpm", '{"choice":"question"}'),
    ("KIND\nNuke the leases on rtr-4", '{"choice":"order"}'),
    ("SAY in English\nHow many dead ports has sw-9?\nOn sw-9: 12 down ports.", "sw-9 has 12 down ports."),
    ("SAY in Indonesian\nApa versi rtr-4?\nrtr-4: versi 7.3.", "Versi rtr-4 adalah 7.3."),
)
PREFIX = (
    Message("system", _RULES),
    *(Message(role, text) for pair in _EXAMPLES for role, text in zip(("user", "assistant"), pair, strict=True)),  # type: ignore[arg-type]
)
_SENTENCE_TOKENS = 70
_CHAT_TOKENS = 200
_VALUE = re.compile(r"-?[\w/:.()-]*\d(?:[\w/:.()-]*\w)?")
_VERDICT = re.compile(r"^(?:(yes|ya)|no|tidak)[,.] ?", re.IGNORECASE)
# Concepts that turn a sentence's meaning.
_JUDGEMENTS = {"up", "down", "full", "fine", "trouble", "symptom", "not", "disabled", "free", "most", "least", "why"}


async def choose_topic(ask: Ask, question: Question, other_tools: Sequence[str]) -> str | None:
    tools = f"\n(other: {', '.join(other_tools[:12])})" if other_tools else ""
    return await _choose(ask, f"TOPIC\n{question.text}{tools}", list(MENU))


async def choose_kind(ask: Ask, question: Question) -> str | None:
    return await _choose(ask, f"KIND\n{question.text}", KINDS)


async def _choose(ask: Ask, task: str, choices: Sequence[str]) -> str | None:
    choice = {"choice": {"type": "string", "enum": list(choices)}}
    schema = {"type": "object", "properties": choice, "required": ["choice"], "additionalProperties": False}
    reply = await ask([*PREFIX, Message("user", task)], _unseen, Narrow(16, schema))
    return next((word for word in re.findall(r"[\w-]+", reply.content.casefold()) if word in choices), None)


async def reworded(ask: Ask, question: Question, statement: Statement) -> str | None:
    """None unless it says what the statement says, and no more."""
    task = f"SAY in {question.language or 'the language of the question'}\n{question.text}\n{statement.text}"
    reply = await ask([*PREFIX, Message("user", task)], _unseen, Narrow(_SENTENCE_TOKENS))
    said = reply.content.strip()
    if reply.cut_off or not is_faithful(said, question, statement):
        return None
    return said if _VERDICT.match(said) else Wording(question).verdict(_verdict(statement.text)) + said


async def chat(ask: Ask, question: Question, emit: Callable[[Delta | Reasoning], None]) -> str:
    task = f"CHAT in {question.language or 'the language of the question'}\n{question.text}"
    return (await ask([*PREFIX, Message("user", task)], emit, Narrow(_CHAT_TOKENS))).content


def is_faithful(said: str, question: Question, statement: Statement) -> bool:
    if _verdict(said) not in (None, _verdict(statement.text)):
        return False
    said, statement = _VERDICT.sub("", said), replace(statement, text=_VERDICT.sub("", statement.text))
    values, folded = _values(said), said.casefold()
    kept = all(_values(key) <= values if _values(key) else key.casefold() in folded for key in statement.keys)
    subjects = _values(" ".join([*question.ends, *question.ports, *map(str, question.vlans)]))
    told, claimed = concepts_in(statement.text) & _JUDGEMENTS, concepts_in(said) & _JUDGEMENTS
    asked = concepts_in(question.text) & {"most", "least"} if told & {"most", "least"} else set()
    known = {*words_of(statement.text), *words_of(question.text)}
    strangers = [word for word in words_of(said) if word.isalpha() and word not in known and not concepts_in(word)]
    return (
        kept
        and ": " not in said  # a row pasted after the model's own words reads as part of them
        and values <= _values(statement.text) | subjects
        and claimed <= told | asked
        and ("not" in claimed) == ("not" in told)
        and (not question.language or (len(strangers) < 2 and language_of(words_of(said)) in (question.language, "")))
    )


def _values(text: str) -> set[str]:
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.casefold())
    return {found.strip("(") for found in _VALUE.findall(plain)}


def _verdict(text: str) -> bool | None:
    return bool(first[1]) if (first := _VERDICT.match(text)) else None


def _unseen(event: Delta | Reasoning) -> None:
    """Nothing that a small model writes is shown before it is checked."""
