"""The one way from a sandbox to a model: it holds the key, meters each call and enforces the limits."""
