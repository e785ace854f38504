"""The checks for the tasks in the notebooks. A check prints what is wrong, and never stops a notebook."""

from .tasks import check

__all__ = ["check"]
