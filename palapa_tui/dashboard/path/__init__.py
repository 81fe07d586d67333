"""The way between two hosts."""
