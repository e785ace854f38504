"""Teaching material from any table: worked solutions, slides and a lesson page; and homework, set and marked."""

from .homework.handouts import ClassSet, Exercise, make_class_set, make_exercise
from .homework.marking import Mark, Marks, mark
from .lesson import Lesson, lesson
from .slides import slides
from .solution import worked_solution

__all__ = ["Lesson", "lesson", "slides", "worked_solution"]
__all__ += ["ClassSet", "Exercise", "Mark", "Marks", "make_class_set", "make_exercise", "mark"]
