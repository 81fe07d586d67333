"""A limit on what a model server sends, below the SDK, which would keep a line or an error of any length."""

from collections.abc import AsyncIterator

import httpx2

from agent.errors import ModelError
from agent.servers import MAX_ANSWER_BYTES

MAX_STREAM_BYTES = 256 * 2**20  # each token comes wrapped in some 250 bytes


async def bound_response(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Bounded(response.stream, MAX_STREAM_BYTES if response.is_success else MAX_ANSWER_BYTES)


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, limit: int) -> None:
        self._stream = stream
        self._limit = limit

    async def __aiter__(self) -> AsyncIterator[bytes]:
        total = line = 0
        async for chunk in self._stream:
            total += len(chunk)
            line = len(chunk) if b"\n" in chunk else line + len(chunk)
            if total > self._limit or line > MAX_ANSWER_BYTES:
                passed = self._limit if total > self._limit else MAX_ANSWER_BYTES
                raise ModelError(
                    f"The model server's reply passed the limit of {passed // 2**20} MB and was stopped. "
                    "Check model.base_url and the server's log."
                )
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
