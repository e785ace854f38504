"""Homework: setting it for one student or a class, and marking it.

Setting: `topics` invents a `problem` from one of the `stories`, `pages` words it, and `exercise`, `class_set` and
`moodle` write it out. The right answers are kept as a `scheme`.

Marking: `marking` finds what was `handed_in` and reads each `answer_sheet`. `typed` says what a cell means, `grading`
compares that with the scheme, and `feedback` tells the student.
"""
