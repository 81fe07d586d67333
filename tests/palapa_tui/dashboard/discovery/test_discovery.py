from netops.inventory import load_inventory
from netops.lab.campus import build_campus
from netops.lab.server import Lab


async def test_an_empty_inventory_is_filled_wave_by_wave(dashboard, home):
    with Lab.of_campus(build_campus(4, hosts=0)) as lab:
        lab.use_own_addresses()
        seed, second, *beyond = lab.devices
        async with dashboard(size=(120, 30)) as user:
            await user.until(lambda: user.app.devices.is_empty)
            user.app.action_go("devices")
            await user.sees("No devices yet")
            await user.press("D")
            await user.sees("Discover the network")
            for text in (f"{seed.host}:{seed.port}", "127.1.0.0/24", lab.username):
                await user.type(text)
                await user.press("tab")
            await user.type("mistyped")
            await user.press("enter")
            await user.sees("rejected the password")
            await user.press("ctrl+u")
            await user.type(lab.password)
            await user.press("enter")
            await user.sees("wave 1", second.name, second.host)
            await user.press("enter")
            assert lab.records[second.name].connections == 0
            await user.press("y")
            await user.sees("wave 2", *(each.name for each in beyond))
            await user.press("escape")
            await user.sees("Added 2 devices", "skipped")
            assert [each.name for each in load_inventory(home / "inventory.yaml")] == [seed.name, second.name]
            assert not any(lab.records[each.name].connections for each in beyond)

            await user.until(lambda: not user.app.devices.is_empty)
            user.app.action_topology()
            await user.sees(beyond[0].name)
            await user.press("D")
            await user.sees("Discover the network")
            assert user.app.screen.fields["seed"].value == seed.name


async def test_the_slash_command_fills_in_the_form(dashboard):
    async with dashboard(size=(120, 30)) as user:
        user.app.chat.send("/discover core-9:2222 --within 127.1.0.0/24 127.2.0.0/24")
        await user.sees("Discover the network", "core-9:2222", "127.1.0.0/24,127.2.0.0/24")
