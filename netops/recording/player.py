"""The transport that answers from a recording. It opens no connection."""

from dataclasses import replace

from netops.recording.recording import Recording
from netops.results import SILENT
from netops.transport import Reply, Request, Sweep


class Player:
    open_connections = 0

    def __init__(self, recording: Recording) -> None:
        self._time = recording.time
        self._devices = {each.device.name: each for each in recording.devices}

    def fetch(self, sweep: Sweep) -> None:
        for requests in sweep.requests:
            if sweep.stop.cancelled:
                return
            for request in requests:
                sweep.deliver(request, self._reply(request, sweep.job.again))

    def close(self) -> None:
        """Nothing is open."""

    def _reply(self, request: Request, again: bool) -> Reply:
        if not (recorded := self._devices.get(request.device.name)):
            return Reply(status="not_recorded", error="The device is not in the recording.", received=self._time)
        if reply := recorded.reply_to(request.command, again):
            return reply
        replies = [each.reply for each in recorded.exchanges]
        if replies and all(reply.status in SILENT and not reply.text for reply in replies):
            return replace(replies[0], received=self._time)
        if not request.command:
            return Reply(received=self._time)
        what = f"A second reading of `{request.command}`" if again else f"`{request.command}`"
        return Reply(status="not_recorded", error=f"{what} is not in the recording.", received=self._time)
