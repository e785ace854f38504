"""The checks for the tasks in the notebooks. A check prints what is wrong, and never stops a notebook."""

from .tasks import check, ready

__all__ = ["check", "ready"]
