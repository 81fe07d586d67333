"""Documents for people: the handover, free ports and the inventory."""
