"""Evidence on disk. docs/results.md describes the layout."""
