"""A person's own SELECT over the store."""
