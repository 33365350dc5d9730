format: 1
name: no-models
method: canvas
settings: {}
