"""Reports and drift, from the prompt."""


async def test_a_report_is_plain_text_and_tables_with_no_markdown_marks(dashboard):
    async with dashboard(demo=True, size=(150, 50)) as user:
        await user.say("/drift")
        await user.sees("1 difference on 1 of", "198.51.100.123")
        await user.say("/silence core-1 --for 1h --note '[/ip] <b> *x*'")
        await user.sees("Silenced 1 device")
        await user.say("/report handover --stored -d core-1")
        await user.sees("WHAT STANDS", "• core-1: silenced until", without=["## ", "\\["])
        assert user.screen.count("[/ip] <b> *x*") == 3
