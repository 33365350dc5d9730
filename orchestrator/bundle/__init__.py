"""Evidence on disk. docs/bundles.md describes the layout."""
