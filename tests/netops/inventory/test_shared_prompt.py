import pytest

from netops.credentials import Credentials
from netops.errors import CredentialError
from netops.inventory import Device

SAME = [Device(f"sw-{n}", f"192.0.2.{n}", "cisco_ios", username="ops") for n in range(1, 61)]
APART = [
    Device("other-user", "192.0.2.61", "cisco_ios", username="root"),
    Device("has-a-key", "192.0.2.62", "cisco_ios", username="ops", key_file="id"),
    Device("has-a-variable", "192.0.2.63", "cisco_ios", username="ops", password_env="PW"),
]


def asking(answer):
    offers = []
    credentials = Credentials(keyring=False, env={"PW": "its own"}, prompt=lambda text: "alone")
    credentials.devices = lambda: SAME + APART
    credentials.shared_prompt = lambda text, offer: offers.append(offer) or answer
    return credentials, offers


def test_one_password_serves_all_with_that_user_name_and_no_others():
    credentials, offers = asking(("typed", True))
    assert {credentials.ask(device).password for device in SAME} == {"typed"}
    assert offers == ["Also for 59 other devices without a password, as ops"]
    assert [credentials.lookup(device).password for device in APART] == [None, None, "its own"]


def test_the_offer_can_be_declined():
    credentials, _ = asking(("typed", False))
    assert credentials.ask(SAME[0]).password == "typed"
    assert credentials.lookup(SAME[1]).password is None


def test_cancelling_skips_all():
    credentials, offers = asking(None)
    for device in SAME:
        with pytest.raises(CredentialError, match=device.name):
            credentials.ask(device)
    assert len(offers) == 1
