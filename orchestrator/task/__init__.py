"""The task format: what an author writes, and how it is read."""
