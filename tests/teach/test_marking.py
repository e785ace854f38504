"""Answers as people type, save and hand them in."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from id3tree import DataNotice, teach
from id3tree.teach.homework.answer_text import is_date, number_in, options_in

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


NAMES = ["Ann Lee", "José de la Cruz", "张伟", "O'Neil, Mary-Jo", "Li Bo", "Bo Li"]


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    teach.make_class_set(1, seed=2**90).save(folder / "one")
    teach.make_class_set(names=NAMES, topic="numeric", seed=2**90).save(folder / "named")
    return folder


@pytest.fixture
def key(sets, tmp_path):
    """The lines of one student's filled sheet."""
    shutil.copytree(sets / "one", tmp_path, dirs_exist_ok=True)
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
        *["3 of 12", "3 out of 12 rows", "0.25 (3/12)", "25% (3 of 12)"],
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
    assert options_in("Age <= 36.0", ["Age", "Job"]) == options_in("Age (gain = 0.3)", ["Age", "Job"]) == {"Age"}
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
        lambda lines: [lines[0], *(line + ",0.940 - 0.693, so H = 7" for line in lines[1:])],
        lambda lines: [line.replace(".", ",") + ",12/15" for line in lines[1:]],
        lambda lines: [line.replace(",", ";").replace(".", ",") + ";see my paper" for line in lines[1:]],
        lambda lines: [lines[0] + ",", *(line + ',"first line\nsecond line"' for line in lines[1:])],
        lambda lines: [lines[0] + ",working", *(line + ",7" for line in lines[1:])],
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


@pytest.mark.parametrize("link", ["01", "01/mine"])
def test_a_folder_that_links_to_the_key_is_not_followed(link, key, tmp_path):
    if link == "01":
        (tmp_path / "in/01").rmdir()
    (tmp_path / "in" / link).symlink_to(tmp_path / "keys/01")
    one = mark(tmp_path)
    assert one.score is None and "is a link" in one.note


def test_a_second_copy_that_cannot_be_decoded_is_reported(key, tmp_path):
    (tmp_path / "in/01/answers final.csv").write_bytes("\n".join([*key, "très bien"]).encode("cp1252"))
    (tmp_path / "in/01/notes.txt").write_text("Thanks")
    one = mark(tmp_path, key[:3])
    assert (one.score, one.status) == (2, "check") and "answers final.csv" in one.note and "notes" not in one.note


def test_shares_and_counts_as_people_say_them(tmp_path):
    teach.make_class_set(1, topic="pruning", seed=2**90).save(tmp_path)
    lines = (tmp_path / "keys/01/answers.csv").read_text().splitlines()
    before, after = (float(lines[at].split(",")[1]) for at in (1, 12))
    lines[1], lines[8], lines[12] = f"Q1,{100 * before}", lines[8] + " of 16", f"Q12,{16 * after:.0f} of 16"
    assert mark(tmp_path, lines).score == 12


def test_feedback_says_which_marks_were_given_for_following_through(key, tmp_path):
    slipped = [f"Q{n},{float(key[n].split(',')[1]) + 0.37}" for n in range(1, 6)]  # the entropy, and so each gain
    one = mark(tmp_path, [key[0], *slipped, *key[6:]])
    assert (one.score, one.first_wrong, one.mistake) == (13, "Q1", "")
    assert one.feedback.to_markdown().count("follows from your earlier answer") == 4


def test_keys_that_hold_no_table_are_still_marked(tmp_path):
    """This key was written by the first release."""
    (tmp_path / "keys/01").mkdir(parents=True)
    path = shutil.copy(Path(__file__).parents[1] / "fixtures/marking.json", tmp_path / "keys/01")
    answers = [question["answer"] for question in json.loads(Path(path).read_text())["solutions"][0]]
    one = mark(tmp_path, [f"Q{n},{answer}" for n, answer in enumerate([-answers[0], *answers[1:]], 1)])
    assert (one.score, one.out_of, one.mistake) == (9, 10, "sign")


def marked_download(sets, tmp_path, files, zipped=True):
    """`files` has, for each path, its bytes or else the student whose right answers it holds."""
    with zipfile.ZipFile(path := tmp_path / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            right = sets / f"named/keys/{content}/answers.csv" if isinstance(content, str) else None
            archive.writestr(name, right.read_bytes() if right else content)
    if not zipped:
        shutil.unpack_archive(path, path := tmp_path / "download")
    return {one.student: one for one in teach.mark(sets / "named/keys", path)}


@pytest.mark.parametrize("zipped", [True, False])
@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("{}_{}_assignsubmission_file/answers.csv", ["Ann Lee", "José de la Cruz", "伟 张", "Mary-Jo O'Neil", "Li Bo"]),
        ("Week 3/{}_{}_assignsubmission_file_/answers (1).csv", ["Lee Ann", "Jose\u0301 de la Cruz", "张伟"]),
        ("{}_{}_assignsubmission_file_answers.csv", ["Ann Lee"]),
        ("{}_{}_456_answers-1.csv", ["leeann_LATE", "delacruzjose", "张伟", "oneilmaryjo"]),
        ("handed-in/{}/answers.csv", NAMES),
    ],
)
def test_downloads_are_taken_as_they_come(form, names, zipped, sets, tmp_path):
    files = {form.format(name, 100 + at): NAMES[at] for at, name in enumerate(names)}
    marks = marked_download(sets, tmp_path, files | {"__MACOSX/._x": b""}, zipped)
    found = {name: (one.score, one.status) for name, one in marks.items() if one.status != "missing"}
    assert found == dict.fromkeys(NAMES[: len(names)], (10, "marked"))


def test_doubtful_matches_are_reported(sets, tmp_path):
    files = {
        "libo_1_2_answers.csv": "Li Bo",
        "Anne Lee_3_assignsubmission_file/answers.csv": "Ann Lee",
        "张伟_4_5_answers.csv": "张伟",
        "张伟_6_7_answers.csv": "张伟",
        "mj_8_9_O'Neil, Mary-Jo.csv": "O'Neil, Mary-Jo",
    }
    with pytest.warns(DataNotice, match="not marked.*libo_1_2"):
        marks = marked_download(sets, tmp_path, files)
    assert all(
        marks[name].score is None and "may be theirs" in marks[name].note for name in ("Li Bo", "Bo Li", "Ann Lee")
    )
    assert marks["张伟"].status == "check" and "both have this name" in marks["张伟"].note
    assert (marks["O'Neil, Mary-Jo"].score, marks["O'Neil, Mary-Jo"].status) == (10, "check")


def test_a_zip_file_is_read_in_place_and_within_limits(sets, tmp_path):
    own = shutil.make_archive(tmp_path / "own", "zip", sets / "named/keys/张伟")
    files = {
        "../Ann Lee/answers.csv": "Ann Lee",
        "Li Bo/answers.csv": bytes(11_000_000),
        "Bo Li/work.zip": b"not a zip file",
        "张伟/work.zip": Path(own).read_bytes(),
    }
    marks = marked_download(sets, tmp_path, files)
    assert (marks["Ann Lee"].score, marks["张伟"].score) == (10, 10)
    assert "too large" in marks["Li Bo"].note and marks["Bo Li"].status == "unreadable"
    assert not (tmp_path.parent / "Ann Lee").exists() and len(list(tmp_path.iterdir())) == 2


def test_marking_again_keeps_the_earlier_feedback(key, cli, tmp_path):
    mark(tmp_path, key, "Stranger/answers.csv")
    assert "'Stranger'" in cli("mark", "keys", "in").err
    mark(tmp_path, key)
    assert "feedback-2" in cli("mark", "keys", "in").err
    assert "No answers" in (tmp_path / "feedback/01.md").read_text()
    assert "Every answer is right" in (tmp_path / "feedback-2/01.md").read_text()


def test_the_wrong_folders_are_named(key, cli):
    assert "holds no keys" in cli("mark", "students", "keys").err
    assert "no folder absent" in cli("mark", "keys", "absent").err
    assert "nor a whole zip file" in cli("mark", "keys", "keys/seed.txt").err


@pytest.mark.parametrize("name", ["data mining hw3.csv", "Questions 1-14.csv", "key answers.txt", "data.csv"])
def test_a_sheet_is_known_by_what_it_holds(name, key, tmp_path):
    one = mark(tmp_path, key, f"01/{name}")
    assert (one.score, one.status, one.file) == (14, "marked", name)


def test_every_file_that_is_not_marked_is_named(sets, tmp_path):
    table = (sets / "named/students/Ann Lee/data.csv").read_bytes()  # its first column holds numbers
    others = {"my table.csv": table, "questions.txt": b"Q1. What is it?", "photo.jpg": b"", ".old/answers.csv": "Li Bo"}
    files = {f"Ann Lee/{name}": content for name, content in ({"hw.csv": "Ann Lee"} | others).items()}
    files |= {"张伟/scan.pdf": b"", **{f"stray{n}.csv": b"" for n in range(12)}}
    with pytest.warns(DataNotice, match="stray0.*stray11"):
        marks = marked_download(sets, tmp_path, files)
    ann = marks["Ann Lee"]
    assert (ann.score, ann.status) == (10, "marked")
    assert set(ann.passed_over.split("; ")) == {Path(name).name for name in others}
    assert "photo.jpg" in ann.feedback.to_text()
    assert marks["张伟"].status == "missing" and "scan.pdf" in marks["张伟"].note


@pytest.mark.parametrize(
    ("second", "download"),
    [
        ("Wei Zhang 2", "Wei Zhang_102_assignsubmission_file/answers.csv"),
        ("Wei Zhang 2", "zhangwei_102_9_answers.csv"),
        ("Wei Zhang (maths)", "zhangwei_LATE_102_9_answers.csv"),
    ],
)
def test_a_download_that_fits_two_namesakes_waits_to_be_placed(second, download, tmp_path):
    teach.make_class_set(names=["Wei Zhang", second], topic="regression", seed=2**90).save(tmp_path)

    def hand_in(student, name):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(tmp_path / "keys" / student / "answers.csv", tmp_path / "in" / name)
        return list(teach.mark(tmp_path / "keys", tmp_path / "in"))

    assert all(one.score is None and "may be theirs" in one.note for one in hand_in(second, download))
    shutil.rmtree(tmp_path / "in")
    hand_in(second, f"{second}/{download}")
    marks = hand_in("Wei Zhang", download.replace("102", "101"))
    assert [(one.score, one.status, one.account) for one in marks] == [(10, "marked", "101"), (10, "marked", "102")]


def test_the_marks_are_saved_for_a_spreadsheet(sets, cli, tmp_path):
    shutil.copytree(sets / "named/keys", tmp_path / "keys")
    (tmp_path / "in").mkdir()
    shutil.copy(tmp_path / "keys/张伟/answers.csv", tmp_path / "in/张伟_4711_5_answers.csv")
    printed = cli("mark", "keys", "in").out
    assert "张伟,10,10,marked,,,,4711,answers.csv,\n" in printed
    assert (tmp_path / "marks.csv").read_bytes() == printed.encode("utf-8-sig")
    assert "Ann Lee,,10,missing,,,no answers.csv was handed in,,,\n" in printed
    assert "marks-2.csv" in cli("mark", "keys", "keys").err
