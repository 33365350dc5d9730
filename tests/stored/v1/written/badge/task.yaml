format: 1
id: badge
track: canvas
condition: replication
request: Build the screen in the target picture.
