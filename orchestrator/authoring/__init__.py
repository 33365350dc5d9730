"""Making and checking tasks, and measuring graders with their samples."""
