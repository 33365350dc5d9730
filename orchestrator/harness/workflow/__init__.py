"""What kind of work each of an agent's actions was."""
