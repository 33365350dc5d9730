format: 1
id: re-042
title: Limit a highlight reel, and fix zooming and inserting
track: re
request: |
  Our highlight reels keep getting too big to post. Please limit a reel to 5 clips and 60 seconds
  in total (exactly 60 is fine). A clip that would break either limit should not go in at all, and
  I shouldn't be able to get past 60 seconds by making a clip longer with the trim sliders either.
  When I'm stopped, tell me why in words I can see. Only mention a limit when it's in the way,
  though: no permanent hint or quota counter, and leave the clip count and length in the header as
  they are.

  Two things are also broken:

  - When I zoom the timeline in or out, the clips and the ruler drift apart. Every clip should start
    and end under the right time at every zoom level. The zoom steps are fine, and so is the scale
    at 100% (16 pixels a second), so 200% should be twice that and 50% half.
  - After I delete or trim a clip, Insert stops doing anything. It should add to the end of the reel
    again, and I should get to use the room I just freed.

  Selecting, trimming and deleting should otherwise work as they do now.
changes: [interactivity, content, style]
app:
  workdir: /app
  build: npm run build
  start: node_modules/.bin/vite preview --port 3000 --strictPort
  port: 3000
