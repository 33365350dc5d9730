format: 1
fails: [trim-limit]
kind: other-input
flaw: The limits are checked on Insert alone, so a trim slider can take the reel past 60 seconds.
