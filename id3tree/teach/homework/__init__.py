"""Homework: setting it for one student or a class, and marking it.

Setting: each of the `topics` invents a table from one of the `stories`, and works through it on a `worksheet`.
`handouts` writes the questions and keys for the students on a `roster`, and `moodle` writes them as a quiz.

Marking: `marking` finds what was `handed_in` and reads each `answer_sheet`. `grading` compares it with the key.
"""
