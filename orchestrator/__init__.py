"""Run coding agents on UI tasks, and grade them by what a browser shows.

The public interface is the command line, the file formats and `orchestrator.api`. Every other module is internal.
"""

__version__ = "0.1.0"
