"""One attempt by one system at one task. Start reading at stages.py."""
