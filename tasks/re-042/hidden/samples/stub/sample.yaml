format: 1
fails: [max-clips, max-length, trim-limit]
kind: stub
flaw: The messages about both limits appear, but the change goes through anyway.
