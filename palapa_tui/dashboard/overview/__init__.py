"""The first screen: the network at a glance."""
