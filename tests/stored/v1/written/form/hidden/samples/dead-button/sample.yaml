format: 1
fails: [p01-2]
flaw: The button does nothing.
