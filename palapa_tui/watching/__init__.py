"""Running the watcher: as `palapa watch`, or as a process that the dashboard starts."""

DEFAULT_INTERVAL = 30  # seconds
