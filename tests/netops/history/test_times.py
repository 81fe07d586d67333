from datetime import datetime

import pytest

from netops.errors import InputError
from netops.history.times import iso, local, parse_time

NOW = datetime.fromisoformat("2026-03-29T10:30:00+02:00")  # the clocks went forward that night


@pytest.fixture(autouse=True)
def central_europe(set_zone):
    set_zone("CET-1CEST,M3.5.0,M10.5.0/3")


@pytest.mark.parametrize(
    ("spellings", "meant"),
    [
        (["2h", "2H", "120m", "2 hours ago", "in the last 2 hours", "-2h", "1h60m", "08:30"], "2026-03-29T08:30+02:00"),
        (["an hour ago", "last hour", "0.5h 30min"], "2026-03-29T09:30+02:00"),
        (["1w", "7 days", "last week"], "2026-03-22T10:30+02:00"),
        (["yesterday", "since Yesterday", "2026-03-28"], "2026-03-28T00:00+01:00"),
        (["today", "this morning", "midnight", "12am", "sunday", "last night at midnight"], "2026-03-29T00:00+01:00"),
        (["last night 01:30", "1:30 last night", "1:30 AM", "00:30 UTC", "07:30 +07"], "2026-03-29T01:30+01:00"),
        (["9am", "9 a.m.", "Sun 09:00", "today at 9am", "08:00 CET"], "2026-03-29T09:00+02:00"),
        (["9:30 pm", "last night 9:30pm", "last night 21:30", "21:30 yesterday"], "2026-03-28T21:30+01:00"),
        (["noon", "12pm", "noon on Saturday", "March 28, 2026 12:00"], "2026-03-28T12:00+01:00"),
        (["monday", "last Monday", "23 Mar", "Mar 23"], "2026-03-23T00:00+01:00"),
        (["Sun 11:00", "last sunday 11am"], "2026-03-22T11:00+01:00"),
        (["last sunday"], "2026-03-22T00:00+01:00"),
        (["Dec 31 02:30", "12-31 02:30"], "2025-12-31T02:30+01:00"),
        (["2026-03-28T17:00:00.5+01:00"], "2026-03-28T17:00:00.5+01:00"),
        (
            ["yesterday at 18:00", "18:00", "last night", "2026-03-28 18:00", "2026-03-28T17:00Z"],
            "2026-03-28T18:00+01:00",
        ),
    ],
)
def test_times_as_people_give_them(spellings, meant):
    assert {text: parse_time(text, NOW) for text in spellings} == dict.fromkeys(
        spellings, datetime.fromisoformat(meant)
    )


@pytest.mark.parametrize(
    "text", ["", "h", "12", "2x", "pre", "25:00", "13pm", "Feb 30", "at", "2026-13-01", "999999 months", "1" * 5000]
)
def test_what_is_no_time(text):
    assert parse_time(text, NOW) is None


def test_a_time_of_day_may_have_the_seconds_that_palapa_prints():
    assert parse_time("09:15:42", NOW) == datetime.fromisoformat("2026-03-29T09:15:42+02:00")
    assert parse_time("yesterday 09:15:42", NOW) == datetime.fromisoformat("2026-03-28T09:15:42+01:00")


@pytest.mark.parametrize("zone", ["UTC0", "WIB-7", "<+07>-7", "<-03>3", "<+0545>-5:45", "CET-1CEST,M3.5.0,M10.5.0/3"])
def test_a_time_that_palapa_prints_is_taken_back(zone, set_zone):
    set_zone(zone)
    for hour in (0, 1):  # in central Europe, both are 02:30
        when = datetime.fromisoformat(f"2025-10-26T0{hour}:30Z")
        assert [parse_time(text, NOW) for text in (local(when), iso(when))] == [when, when]
    when = datetime.fromisoformat("2026-03-26T09:15Z").astimezone()
    for form in ("%a %Y-%m-%d %H:%M %Z", "%a %d %b %H:%M", "%b %d %H:%M", "%a %H:%M:%S", "%m-%d %H:%M"):
        assert parse_time(format(when, form), NOW) == when


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2026-03-28 14:00 IST", "not this machine's time zone, CET"),
        ("1/2/2026", "the day or the month may come first"),
        ("last night 9:30", "Add am or pm"),
        ("yesterday midnight", "start of the day or its end"),
        ("Mon 2026-03-28 10:00", "is a Saturday"),
    ],
)
def test_a_time_that_could_be_two_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text, NOW)
