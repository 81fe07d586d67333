"""Everything that can be asked of the network."""

from netops.operations.backup import BACKUP
from netops.operations.check import CHECK
from netops.operations.devices import DEVICES
from netops.operations.diff import DIFF
from netops.operations.drift import DRIFT
from netops.operations.find import FIND
from netops.operations.findings import ACK, FINDINGS, SILENCE
from netops.operations.grep import GREP
from netops.operations.operation import Arguments, Operation, Parameter, Workspace
from netops.operations.path import PATH
from netops.operations.record import RECORD, offering_bug_reports
from netops.operations.report import REPORT
from netops.operations.run import RUN
from netops.operations.show import SHOW
from netops.operations.snapshot import SNAPSHOT
from netops.operations.sql import SQL
from netops.operations.timeline import TIMELINE
from netops.operations.topology import TOPOLOGY
from netops.operations.trend import TREND

OPERATIONS: dict[str, Operation] = {
    operation.name: offering_bug_reports(operation)
    for operation in (SHOW, RUN, CHECK, FINDINGS, ACK, SILENCE, FIND, PATH, TOPOLOGY, DEVICES, SNAPSHOT, DIFF, BACKUP)
} | {operation.name: operation for operation in (TIMELINE, TREND, SQL, GREP, DRIFT, REPORT, RECORD)}

__all__ = ["OPERATIONS", "Arguments", "Operation", "Parameter", "Workspace"]
