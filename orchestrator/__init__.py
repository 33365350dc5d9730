"""Run coding agents on UI tasks, and grade them by what a browser shows.

The command line and the file formats are the public interface. Every module in this package is internal.
"""

__version__ = "0.1.0"
