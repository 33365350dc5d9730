"""The harnesses that need no CLI: the host talks to the model, and whatever the model asks for runs in the sandbox."""
