format: 1
fails: [zoom-aligned]
flaw: The zoom buttons work but are transparent, and the hover rule meant to reveal them never matches.
