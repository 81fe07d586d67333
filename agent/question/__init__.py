"""What code can tell of a question: its subjects, its times and its concepts."""
