"""Folders as values: byte-exact, and never unpacked or followed on the host."""
