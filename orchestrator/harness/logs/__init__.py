"""Agents' logs, in any of their formats, as one kind of transcript."""
