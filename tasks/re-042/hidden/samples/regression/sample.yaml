format: 1
fails: [editing-kept]
kind: regression
flaw: Trim start can no longer move later, so a clip cannot be shortened from its beginning.
