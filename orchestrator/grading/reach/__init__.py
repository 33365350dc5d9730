"""Which changed lines ran in the browser. Start reading at lines.py."""
