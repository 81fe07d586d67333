"""What can be done to some devices, from the Devices pane and from a device's page. Forms load when first opened."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from textual.widget import Widget

from agent.events import Error, Event, Output
from netops.credentials import credential_name
from netops.inventory import Device, remove_devices
from netops.job import Job
from netops.wording import count, some
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.devices.rows import DeviceRows
from palapa_tui.dashboard.widgets.dialogs import TextDialog
from palapa_tui.dashboard.widgets.input_history import InputHistory, save_input, saved_inputs
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import Draft, OpenDevice, OpenFindings, OpenOperation
from palapa_tui.dashboard.widgets.text import plain, toast
from palapa_tui.dashboard.widgets.yes_no import confirm
from palapa_tui.runtime import USER_ERRORS

Devices = Sequence[Device]
_MOST_MENTIONED = 20


class Actions:
    """`reload` reads the inventory again, and puts the cursor on the device that it is given."""

    def __init__(self, owner: Widget, backend: Backend, board: DeviceRows, reload: Callable[[str], object]) -> None:
        self._owner, self._backend, self._board, self._reload = owner, backend, board, reload
        self._app, self._runtime = owner.app, backend.runtime
        self._commands = InputHistory()
        # A snapshot that is still being taken must neither be compared with nor see a fault injected after it.
        self._snapshotting = asyncio.Lock()

    def start(self, name: str, devices: Devices, /, **options: Any) -> None:
        """Begin the action of that name. A failure that the user can mend is shown as a toast."""
        action: Callable[..., Awaitable[None]] = getattr(self, name)

        async def guarded() -> None:
            try:
                await action(devices, **options)
            except USER_ERRORS as error:
                toast(self._app, str(error), "error")

        self._owner.run_worker(guarded, group="actions")  # type: ignore[arg-type]

    async def open(self, devices: Devices, port: str = "") -> None:
        self._app.post_message(OpenDevice(devices[0].name, port))

    async def run(self, devices: Devices) -> None:
        from palapa_tui.dashboard.widgets.run_dialog import RunDialog

        path = self._runtime.state_dir / "device-commands"

        def save(command: str) -> None:
            """What the guard refuses is kept until exit only: it may be a password in the wrong place."""
            one_of_each = {device.platform: device for device in devices}.values()
            if any(self._runtime.network.verdict(device, command).decision != "deny" for device in one_of_each):
                save_input(path, command)

        self._commands.restore(saved_inputs(path))
        if command := await self._app.push_screen_wait(RunDialog(self._runtime, devices, self._commands)):
            self._show("run", devices, command=[command])
            await asyncio.to_thread(save, command)

    async def view(self, devices: Devices) -> None:
        from palapa_tui.dashboard.widgets.view_chooser import view_chooser

        if name := await self._app.push_screen_wait(view_chooser(f"View of {_named(devices)}")):
            self._show("show", devices, view=name)

    async def check(self, devices: Devices) -> None:
        self._app.post_message(OpenFindings(self._selector(devices), check=True))

    async def ask(self, devices: Devices) -> None:
        everything = _MOST_MENTIONED < len(devices) == len(self._board.rows)
        self._owner.post_message(Draft("On all devices, " if everything else "".join(f"@{d.name} " for d in devices)))

    async def backup(self, devices: Devices) -> None:
        await self._quietly("backup", devices, "Backing up", "A device's page shows the changes.")

    async def snapshot(self, devices: Devices) -> None:
        fault, compare, every = (key_hint(self._app, f"devices.{key}") for key in ("fault", "compare", "mark_all"))
        hint = f"{fault} injects a fault. " if self._runtime.demo else ""
        hint += f"{compare} shows what has changed since."
        hint += f" For all devices, press {every} first." if len(devices) < len(self._board.rows) else ""
        async with self._snapshotting:
            await self._quietly("snapshot", devices, "Taking a snapshot of", hint)

    async def compare(self, devices: Devices) -> None:
        """With the latest of the snapshots that asked the most of these devices, whether or not they answered."""
        async with self._snapshotting:
            records = await asyncio.to_thread(lambda: self._runtime.history.records("snapshot"))
        names = {device.name for device in devices}
        usable = [each for each in records if not names.isdisjoint(each.about["read"])]
        asked = ((len(names & {*each.about["read"], *each.about["incomplete"]}), each.id) for each in usable)
        held, latest = max(asked, default=(0, 0))
        if held:
            # To `diff`, "all" means those of the snapshot, which would leave a dead device outside it unmentioned.
            everyone = {"devices": "*"} if held < len(names) and self._selector(devices) == "all" else {}
            arguments = {"devices": self._selector(devices), "since": f"#{latest}"} | everyone
            self._app.post_message(OpenOperation("diff", arguments))
        else:
            toast(self._app, f"No snapshot holds {_named(devices)}. Press B to take one.", "warning")

    async def test(self, devices: Devices, news: str = "") -> None:
        """`news` is told with the outcome."""
        from netops.operations.run import describe_failures

        job = Job()
        toast(self._app, f"Logging in to {_named(devices)}…")
        try:
            results = await asyncio.to_thread(lambda: self._runtime.network.test(devices, job))
        except asyncio.CancelledError:
            job.cancellation.cancel()
            raise
        self._board.note_results(results)
        if failures := describe_failures(results):
            title = f"Logged in to {sum(each.status == 'ok' for each in results)} of {count(len(devices), 'device')}"
            lines = [*(f"✗ {each}" for each in failures[:50]), "In Devices, e edits a device and p sets its password."]
            self._app.push_screen(TextDialog(title, plain("\n\n".join(filter(None, [news, *lines])))))
        else:
            toast(self._app, f"Logged in to {_named(devices)}.\n{news}".strip())

    async def add(self, devices: Devices, **given: str) -> None:
        await self._fill_in(None, given)

    async def edit(self, devices: Devices) -> None:
        await self._fill_in(devices[0], {})

    async def password(self, devices: Devices) -> None:
        from palapa_tui.dashboard.devices.forms import CredentialsForm

        if kept := await self._app.push_screen_wait(CredentialsForm(self._runtime, devices)):
            shared = set(map(credential_name, devices))
            for each in self._board.inventory:
                if credential_name(each) in shared and self._board.statuses.get(each.name) == "auth_failed":
                    self._board.note(each.name, "")
            await self.test(devices, kept)

    async def remove(self, devices: Devices) -> None:

        names = [device.name for device in devices]
        text = f"{some(names)}\n\nOnly the inventory's entry goes. Passwords and config backups are kept."
        if await confirm(self._app, f"Remove {count(len(names), 'device')}?", text, "remove"):
            await asyncio.to_thread(remove_devices, self._runtime.inventory_path, names)
            await asyncio.to_thread(self._runtime.reload_inventory)
            self._reload("")
            toast(self._app, f"Removed {_named(devices)}.")

    async def fault(self, devices: Devices) -> None:
        """Break a device of the demo's campus, or mend any."""
        from palapa_tui.dashboard.widgets.chooser import Chooser

        demo, device = self._runtime.served_demo, devices[0].name
        mends = {f"clear {each.name} on {each.device}": each for each in reversed(demo.faults)}
        choices = demo.faults_for(device) | {name: each.subject for name, each in mends.items()}
        if not choices:
            toast(self._app, f"{device} is not one of the simulated devices. Choose another.", "warning")
        elif choice := await self._app.push_screen_wait(
            Chooser(f"Break {device}, or type “clear” to mend a fault", choices)
        ):
            async with self._snapshotting:
                if choice in mends:
                    demo.clear(mends[choice])
                    done = f"Cleared {mends[choice].name} on {mends[choice].device}"
                else:
                    done = f"Injected {choice} on {device} {demo.inject(choice, device).subject}".strip()
            toast(self._app, f"{done}. d compares with the snapshot, and c checks.")

    async def _fill_in(self, device: Device | None, given: dict[str, str]) -> None:
        from palapa_tui.dashboard.devices.forms import DeviceForm

        form = DeviceForm(self._runtime, device, given)
        if outcome := await self._app.push_screen_wait(form):
            toast(self._app, outcome)
        self._reload(form.saved)  # even after Escape, which may have come while the file was being written

    async def _quietly(self, operation: str, devices: Devices, doing: str, hint: str) -> None:
        """Run it without leaving the screen. The trace has the whole result."""

        def tell(event: Event) -> None:
            if isinstance(event, Error):
                toast(self._app, event.message, "error")
            elif isinstance(event, Output):
                summary, advice, _ = event.report.summary.partition(" `")  # its advice names a command, not a key
                problems = [f"✗ {each}" for each in event.report.problems[:2]]
                lines = [f"{summary} {hint}".strip() if advice else summary.strip(), *problems]
                toast(self._app, "\n".join(filter(None, lines)), "warning" if problems else "information")

        toast(self._app, f"{doing} {_named(devices)}…")
        await self._backend.operate(operation, {"devices": self._selector(devices)}, tell)

    def _show(self, operation: str, devices: Devices, **arguments: Any) -> None:
        self._app.post_message(OpenOperation(operation, {"devices": self._selector(devices), **arguments}))

    def _selector(self, devices: Devices) -> str:
        if 1 < len(devices) == len(self._board.rows):
            return "all"
        return ",".join(f'"{each.name}"' if "," in each.name else each.name for each in devices)


def _named(devices: Devices) -> str:
    return some(device.name for device in devices) if len(devices) <= 3 else count(len(devices), "device")
