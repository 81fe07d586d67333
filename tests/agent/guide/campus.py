"""A lab campus as a workspace, with no SSH and no model."""

from dataclasses import replace

from agent.guide.faults import diagnosed
from agent.guide.look_up import LookUp
from agent.guide.plan import plan_for
from agent.messages import Message
from agent.question.follow_ups import in_conversation
from agent.question.names import Names
from agent.tools.catalogue import NETWORK_TOOLS
from agent.tools.diagnosis import Diagnose
from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.checks.settings import CheckSettings
from netops.inventory import Inventory
from netops.job import Job
from tests.netops.views.direct import campus_network


class Asker:
    def __init__(self, campus, folder):
        self.campus, self.state_dir, self.global_options = campus, folder, []
        self.network = campus_network(campus)
        nodes = campus.nodes
        self.inventory = Inventory(
            replace(each, site=nodes[each.name].site, role=nodes[each.name].role) for each in self.network.devices
        )
        self.history = History(NetworkDatabase(folder / "network.db"), HistorySettings())
        self.check_settings = CheckSettings(second_reading_seconds=0.01)
        self.offered = [spec.name for spec in NETWORK_TOOLS.values()]

    def plan(self, text, history=()):
        return plan_for(in_conversation(text, history, Names(self.inventory)))

    def ask(self, *texts):
        """What code says to the last of a row of questions."""
        history = []
        for text in texts:
            plan = self.plan(text, history)
            if plan.kind == "fault":
                tool = Diagnose(self, lambda plan=plan: plan.question)
                said = diagnosed(tool._carry_out(tool._values({}), Job()), plan.checks)
            else:
                assert plan.kind == "look-up", plan.kind
                said = LookUp(plan, self, self.offered).work_out(Job()).summary
            history += [Message("user", text), Message("assistant", said)]
        return said
