"""Answers as people type, save and hand them in."""

import pytest

from id3tree import teach
from id3tree.teach.homework.answer_sheet import is_date, number_in, options_in

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


@pytest.fixture
def key(tmp_path):
    """The lines of one student's filled sheet."""
    teach.make_class_set(1, seed=2**90).save(tmp_path)
    (tmp_path / "in/01").mkdir(parents=True)
    return (tmp_path / "keys/01/answers.csv").read_text().splitlines()


def mark(tmp_path, lines=None, name="01/answers.csv"):
    if lines is not None:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text("\n".join(lines), "utf-8")
    (one,) = teach.mark(tmp_path / "keys", tmp_path / "in")
    return one


@pytest.mark.parametrize(
    "typed",
    [
        *["0.25", "0,25", ".25", ",25", "0.250.", "+0.25", "2.5E-01", "25%", "25 %", "０．２５", "0。25", "'0.25"],
        *["1/4", "1 / 4", "=1/4", "１／４", "¼", "0 1/4", "0.25 bits", "0.25bit", "0.25比特", "0.25 (bits)", "≈0.25"],
        *["gain = 0.25", "0.94 - 0.69 = 0.25", "Age <= 0.25", "0.25°C", "\u00a00.25"],
    ],
)
def test_ways_to_type_a_number(typed):
    assert number_in(typed) == 0.25


def test_numbers_that_could_be_misread():
    assert [number_in(typed) for typed in ("1,000", "6 1/4", "6¼", "−0.5", "5 rows")] == [1, 6.25, 6.25, -0.5, 5]
    assert [number_in(typed) for typed in ("1/0", "0.2 or 0.3", "0.9-0.6", "nan", "?", ".")] == [None] * 6


@pytest.mark.parametrize("typed", ["14-May", "May-14", "14. Mai", "5月14日", "2027-05-14", "5/14/2027", "46521"])
def test_what_excel_makes_of_a_fraction_is_named(typed, key, tmp_path):
    assert is_date(typed)
    one = mark(tmp_path, [key[0], f"Q1,{typed}", *key[2:]])
    assert (one.score, one.status) == (one.out_of - 1, "check")
    assert "is a date" in one.note and "=5/14" in one.feedback.to_text()


def test_ways_to_type_a_word():
    assert {options_in(typed, ["yes", "no"]).pop() for typed in ("YES", " Yes. ", "y", "ｙｅｓ", "Pass = yes")} == {
        "yes"
    }
    assert options_in("wind or LOAD", ["Wind", "Load", "Season"]) == {"Wind", "Load"}
    assert options_in("no idea", ["yes", "no"]) == set()


def test_naming_every_option_earns_nothing(key, tmp_path):
    assert mark(tmp_path, [*key[:-1], "Q14,yes or no"]).first_wrong == "Q14"


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: [line.replace(".", ",") for line in lines],
        lambda lines: [lines[0], *(line.replace(",", "，") for line in lines[1:])],
        lambda lines: [line.replace(",", ";").replace(".", ",") for line in lines],
        lambda lines: [line.replace("Q", "") for line in lines],
        lambda lines: [lines[0], *lines[:0:-1]],
        lambda lines: lines[1:],
        lambda lines: ["My homework", "", *lines, "", "name,Ann"],
        lambda lines: [",".join(["note", *line.upper().split(",")[::-1]]) for line in lines],
        lambda lines: [line.replace(".", ",") for line in lines[1:]],
        lambda lines: [f"{n or ''},{line}" for n, line in enumerate(lines)],
        lambda lines: [line.replace(",", " - ") for line in lines[1:]],
        lambda lines: [line.replace(",", "=") for line in lines[1:]],
        lambda lines: ["Name: Lee, Ann, 12", *lines, "Thanks!"],
        lambda lines: [lines[0], *(line.replace(",", ": ") for line in lines[1:])],
        lambda lines: [lines[0], *(line.replace(",", " ").replace(".", ",") for line in lines[1:])],
        lambda lines: ['"' + line.replace(",", '","').replace(".", ",") + '"' for line in lines],
        lambda lines: [lines[0], lines[1].replace(",", ',"1 - 0.1\n= ') + '"', *lines[2:]],
        lambda lines: [lines[0] + ",", *(line + ",see my paper" for line in lines[1:])],
        # Where Excel expects semicolons, it puts each whole line in column A. Students answer there, or in column B.
        lambda lines: ['"' + line.replace(".", ",") + '"' for line in lines],
        lambda lines: [lines[0] + ";", *(line.replace(",", ",;").replace(".", ",") for line in lines[1:])],
    ],
)
def test_ways_to_lay_out_a_sheet(change, key, tmp_path):
    assert mark(tmp_path, change(key)).score == len(key) - 1


@pytest.mark.parametrize("name", ["1/answers.csv", "01.csv", "01/01/Answers (1).CSV", "01/homework.csv"])
def test_ways_to_name_a_sheet(name, key, tmp_path):
    assert mark(tmp_path, key, name).score == len(key) - 1


def test_a_workbook_beside_the_blank_sheet(key, tmp_path):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    for question, answer in (line.split(",") for line in key):
        book.active.append([question, float(answer) if answer[0].isdigit() else answer])
    book.save(tmp_path / "in/01/answers.xlsx")
    assert mark(tmp_path, (tmp_path / "students/01/answers.csv").read_text().splitlines()).score == len(key) - 1


@pytest.mark.parametrize(
    ("extra", "words"), [("Q1,0.1", "two different answers for Q1"), ("Q99,1", "not a question on the sheet")]
)
def test_a_doubtful_sheet_is_not_guessed_at(extra, words, key, tmp_path):
    one = mark(tmp_path, [*key, extra])
    assert (one.score, one.status) == (None, "unreadable") and words in one.note


@pytest.mark.parametrize("row", ["Q1,,0.863", "Q1,0,863"])
def test_an_answer_outside_its_column_is_not_marked_wrong(row, key, tmp_path):
    one = mark(tmp_path, ["question,answer,", row, *(line + "," for line in key[2:])])
    assert one.status == "unreadable" and "for Q1 in a column with no heading" in one.note


@pytest.mark.parametrize("row", ["Q1,\n0.863", "Q10.863", "Q1yes"])
def test_an_answer_that_has_lost_its_question_is_not_marked_blank(row, key, tmp_path):
    one = mark(tmp_path, [key[0], row, *key[2:]])
    assert one.status == "unreadable" and "no question before it" in one.note


def test_two_different_sheets_are_not_guessed_at(key, tmp_path):
    mark(tmp_path, key[:-1], "01/answers old.csv")
    assert "different answers" in mark(tmp_path, key).note


def test_a_link_to_the_key_is_not_followed(key, tmp_path):
    (tmp_path / "in/01/answers.csv").symlink_to("../../keys/01/answers.csv")
    assert mark(tmp_path).status == "unreadable"


def test_marking_again_keeps_the_earlier_feedback(key, cli, tmp_path):
    (tmp_path / "in/Stranger").mkdir()
    assert "'Stranger'" in cli("mark", "keys", "in").err
    mark(tmp_path, key)
    assert "feedback-2" in cli("mark", "keys", "in").err
    assert "No answers" in (tmp_path / "feedback/01.md").read_text()
    assert "Every answer is right" in (tmp_path / "feedback-2/01.md").read_text()


def test_the_wrong_folders_are_named(key, cli):
    assert "holds no keys" in cli("mark", "students", "keys").err
    assert "no folder absent" in cli("mark", "keys", "absent").err
