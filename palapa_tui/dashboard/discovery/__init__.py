"""Building the inventory from one device."""
