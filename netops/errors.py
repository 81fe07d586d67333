"""Failures that a user can act on. Each message says what happened and what to do."""

LACKS_PASSWORD = "No password for"  # starts the reason of a login that was never tried


class NetopsError(Exception):
    """Something failed for a reason that the message gives."""


class InputError(NetopsError):
    """A file, name or argument that the user gave is wrong."""


class CredentialError(NetopsError):
    """A password is missing, or the keyring cannot be used."""


class StoreError(NetopsError):
    """What Palapa keeps cannot be read or written. The message names the file, the cause and the fix."""
