"""Co-Design Bench's two tracks: edit a working web app."""
