"""Marks reward work: a misread cell costs little, and guessing earns little."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from helpers.homework_oracle import ROUNDED_STEPS, Student, read_rows
from helpers.homework_trials import guessers_shares, made_to_agree, misreading_costs, sheets_in

from id3tree import teach
from id3tree.teach.homework.topics import TOPICS

SEED = 2**100 + 7


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    @cache
    def of(topic, size):
        teach.make_class_set(size, topic=topic, seed=SEED).save(path := tmp_path_factory.mktemp(topic))
        return sheets_in(path)

    return of


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_a_misread_cell_costs_at_most_three_marks(topic, sheets):
    assert 1 <= max(misreading_costs(sheets(topic, 16)[:6], 5, Random(0))) <= 3


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_no_way_of_guessing_does_well(topic, sheets, monkeypatch):
    """The search for a misread cell is slow, so it has a test of its own."""
    monkeypatch.setattr("id3tree.teach.homework.grading.misreadings", lambda problem: [])
    shares = guessers_shares(sheets(topic, 16)[:10], sheets(topic, 16)[10:], Random(0))
    assert max(shares.values()) <= 0.35, shares


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_a_guess_is_not_taken_for_a_misread_cell(topic, sheets):
    first, *others = sheets(topic, 16)[:5]
    for sheet in others:
        for answers in (first.key, made_to_agree(sheet, first.key)):
            assert not any(one.misreading for one in sheet.graded(answers))


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_the_first_answer_varies(topic, sheets):
    assert max(Counter(sheet.questions[0].written() for sheet in sheets(topic, 16)).values()) <= 8


def test_zeros_that_tie_earn_no_choice(sheets):
    (sheet,) = sheets("id3", 1)
    for root in set(sheet.scheme.problem.features) - {sheet.key[5]}:
        graded = sheet.graded([sheet.key[0], 0, 0, 0, 0, root, *[0] * 8])
        assert graded[5].verdict == "unsupported"


def test_a_misread_label_costs_one_mark_and_is_named(sheets):
    (sheet,) = sheets("id3", 1)
    *_, (target, label) = read_rows(sheet.folder / "data.csv")[0].items()
    student = Student(ROUNDED_STEPS, misread=("data.csv", 0, target, "no" if label == "yes" else "yes"))
    (lost,) = [one for one in sheet.graded(student.solve("id3", sheet.folder)) if not one.earns_mark]
    assert (lost.mistakes, lost.misreading.row, lost.misreading.column) == (["misread_cell"], "1", target)


def test_pruning_on_the_training_rows_costs_one_mark(sheets):
    for sheet in sheets("pruning", 2):
        rows = read_rows(sheet.folder / "data.csv")
        student = Student()
        student.pruning(rows, rows, (sheet.folder / "questions.md").read_text("utf-8"))
        assert [one.mistakes[0] for one in sheet.graded(student.answers) if not one.earns_mark] == ["training_rows"]


def test_a_split_information_of_zero_can_be_followed(sheets):
    (sheet,) = sheets("gain-ratio", 1)
    assert sheet.share([sheet.key[0], *[0.5, 0, ""] * 4, ""]) == 1 / 14
