"""Homework: setting it for one student or a class, and marking it.

`topics` invents each table and asks its questions. `exercise` and `class_set` write them out, and `marking` reads
what comes back.
"""
