"""Teaching material from any table: worked solutions, slides, a lesson page, and exercises."""

from .exercise import Exercise, make_exercise
from .lesson import Lesson, lesson
from .slides import slides
from .solution import worked_solution

__all__ = ["Exercise", "Lesson", "lesson", "make_exercise", "slides", "worked_solution"]
