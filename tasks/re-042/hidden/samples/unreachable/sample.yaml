format: 1
fails: [zoom-aligned]
kind: unreachable
flaw: The zoom buttons work but are transparent, and the hover rule meant to reveal them never matches.
