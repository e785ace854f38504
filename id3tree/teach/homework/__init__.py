"""Homework: setting it for one student or a class, and marking it.

Setting: each of the `topics` invents a table from one of the `stories`, and works through it on a `worksheet`.
`handouts` writes the questions and the keys, or a Moodle quiz, for the students on a `roster`.

Marking: `marking` finds what was `handed_in` and reads each `answer_sheet`. `grading` compares it with the key.
"""
