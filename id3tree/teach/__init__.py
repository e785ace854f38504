"""Teaching material from any table: worked solutions, slides and a lesson page; and homework, set and marked."""

from .homework.assignment import Exercise
from .homework.handouts import ClassSet, make_class_set, make_exercise
from .homework.marking import Mark, Marks, mark
from .lesson import Lesson, lesson
from .slides import slides
from .solution import worked_solution

__all__ = [
    "ClassSet",
    "Exercise",
    "Lesson",
    "Mark",
    "Marks",
    "lesson",
    "make_class_set",
    "make_exercise",
    "mark",
    "slides",
    "worked_solution",
]
