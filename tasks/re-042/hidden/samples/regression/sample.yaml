format: 1
fails: [editing-kept]
flaw: Trim start can no longer move later, so a clip cannot be shortened from its beginning.
