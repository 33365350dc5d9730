format: 1
fails: [zoom-aligned]
kind: hard-coded
flaw: Ruler spacing comes from a table for 100%, 150% and 200%, so it still drifts when zoomed out.
