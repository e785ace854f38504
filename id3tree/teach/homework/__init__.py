"""Homework: setting it for one student or a class, and marking it.

Setting: each of the `topics` invents a table from one of the `stories`, and works through it on a `worksheet`.
The result is an `assignment`. `handouts` makes one for each student on a `roster`, and `moodle` makes them a quiz.

Marking: `marking` finds what was `handed_in`, and reads each `answer_sheet` and the `answer_text` in its cells.
`grading` compares the answers with the key, and with each `misreading` of the table.
"""
