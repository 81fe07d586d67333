"""The rows that an answer rests on, which a front end shows as soon as they are read."""

from agent.events import ToolCall
from agent.guide.look_up import LookUp
from agent.tools.catalogue import BY_TOOL_NAME
from netops.wording import count
from palapa_tui.tables import plain_table

_SHOWN = 6


def first_rows(call: ToolCall) -> str:
    """Empty unless the agent itself has read a table of the network."""
    table = next((section for section in call.report.sections if section.rows), None)
    if not (table and table.rows and call.result) or call.parent or call.name not in (LookUp.name, *BY_TOOL_NAME):
        return ""
    more = f"\n... {count(len(table.rows), 'row')} in all" if len(table.rows) > _SHOWN else ""
    return plain_table(table.rows[:_SHOWN], table.columns) + more
