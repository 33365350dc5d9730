"""Launching an agent in a sandbox, and deciding why it stopped."""
