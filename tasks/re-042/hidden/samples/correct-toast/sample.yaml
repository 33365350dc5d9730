format: 1
fails: []
