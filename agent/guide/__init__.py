"""The way from question to answer for a small model: code reads and counts, and the model decides little."""
