"""What the store knows of the network, kept up to date for the screens."""
