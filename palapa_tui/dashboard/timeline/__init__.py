"""What has happened, in one order."""
