from tests.stored.samples import v1

__all__ = ["v1"]
