"""Searching the web, with no key."""

import asyncio
from collections.abc import Mapping
from typing import Any

from agent.tools import Call, Tool, ToolParameter
from netops.masking import mask
from netops.report import Report

_RESULTS = 5


class WebSearch(Tool):
    name = "web_search"
    description = "Search the web."
    parameters = (ToolParameter("query", ""),)

    async def run(self, arguments: Mapping[str, Any], call: Call) -> Report:
        return await asyncio.to_thread(_search, mask(None, arguments["query"]))


def _search(query: str) -> Report:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        found = DDGS().text(query, max_results=_RESULTS)
    except DDGSException as error:
        if "no results" in str(error).lower():  # ddgs raises for this too
            return Report(summary="No results.")
        return Report(problems=[f"The search failed: {error}"], status=1)
    return Report.of_rows(
        [{"title": hit.get("title"), "url": hit.get("href"), "text": hit.get("body")} for hit in found]
    )
