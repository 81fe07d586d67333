"""`palapa eval`: scoring a model on the lab. Nothing else in Palapa may import this package."""
