"""The page of one port."""
