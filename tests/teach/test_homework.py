"""Class sets: what is handed out, and whether it can be marked fairly."""

import csv
import io
import math
import re
from collections import Counter
from functools import cache
from xml.etree import ElementTree

import pytest
from helpers.homework_oracle import ROUNDED_STEPS, Student, label, read_rows

from id3tree import teach
from id3tree.teach.homework.grading import Scheme, grade
from id3tree.teach.homework.roster import read_names
from id3tree.teach.homework.topics import TOPICS

SEED = 2**100 + 7
TOLERANCE = 0.005
pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


SIZE = 3
ONE_QUICK = [topic if topic == "pruning" else pytest.param(topic, marks=pytest.mark.slow) for topic in TOPICS]
ENTROPY_TOPICS = ["id3", "gain-ratio", "numeric", "missing"]


@pytest.fixture(scope="module")
def class_set(tmp_path_factory):
    @cache
    def folder(topic, size):
        teach.make_class_set(size, topic=topic, seed=SEED).save(path := tmp_path_factory.mktemp(topic), "moodle")
        return path

    return lambda topic, size=SIZE: folder(topic, size)


def students(folder):
    return sorted((folder / "students").iterdir())


def hand_in(folder, answers, sep=",", encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    texts = [f"{answer:.3f}" if isinstance(answer, float) else answer for answer in answers]
    lines = [f"question{sep}answer", *(f"Q{n}{sep}{text}" for n, text in enumerate(texts, 1))]
    (folder / "answers.csv").write_text("\n".join(lines) + "\n", encoding)


def graded(sheet, answers):
    scheme = Scheme.read(sheet.parents[1] / "keys" / sheet.name / "marking.json")
    return grade(scheme, {n: f"{a:.3f}" if isinstance(a, float) else str(a) for n, a in enumerate(answers, 1)})


def marks_lost(sheet, answers):
    return [one.number for one in graded(sheet, answers) if not one.earns_mark]


@pytest.mark.parametrize("topic", TOPICS)
def test_each_student_has_a_different_table_and_the_same_work(topic, class_set):
    sheets = students(class_set(topic))
    tables = [read_rows(sheet / "data.csv") for sheet in sheets]
    assert [sheet.name for sheet in sheets] == [f"{n:02}" for n in range(1, SIZE + 1)]
    assert len({str(sorted(map(str, rows))) for rows in tables}) == SIZE
    assert len({(len(rows), *((f, len({row[f] for row in rows})) for f in list(rows[0])[:-1])) for rows in tables}) == 1
    assert topic == "regression" or all(len(rows) - max(Counter(map(label, rows)).values()) >= 4 for rows in tables)
    (n_questions,) = {len(Student().solve(topic, sheet)) for sheet in sheets}
    for sheet in sheets:
        assert read_rows(sheet / "answers.csv") == [{"question": f"Q{n + 1}", "answer": ""} for n in range(n_questions)]
        assert {path.name for path in sheet.iterdir()} - {"validation.csv"} == {
            "answers.csv",
            "data.csv",
            "questions.md",
        }
        assert not any(re.search(r"\d{5}|\d\.\d{4}", path.read_text("utf-8")) for path in sheet.iterdir())
        assert f"within {TOLERANCE}" in (sheet / "questions.md").read_text("utf-8")


@pytest.mark.parametrize("topic", TOPICS)
def test_the_keys_agree_with_independent_working(topic, class_set):
    for sheet in students(folder := class_set(topic)):
        key = [row["answer"] for row in read_rows(folder / "keys" / sheet.name / "answers.csv")]
        for given, answer in zip(key, Student().solve(topic, sheet), strict=True):
            assert given == answer if isinstance(answer, str) else abs(float(given) - answer) < 0.000051


@pytest.mark.parametrize("size", [SIZE, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.parametrize("topic", [topic for topic in TOPICS if topic != "pruning"])
def test_three_decimal_working_passes_however_it_is_rounded(topic, size, class_set):
    ways = [ROUNDED_STEPS, ("result",), ("impurity", "result"), ROUNDED_STEPS[1:], ROUNDED_STEPS[:-1]]
    methods = [{"via": math.e}, {"via": 10}, {"habit": "shortcut"}]
    for student in [*map(Student, ways), *(Student(ROUNDED_STEPS, **method) for method in methods)]:
        for sheet in students(class_set(topic, size)):
            assert {one.verdict for one in graded(sheet, student.solve(topic, sheet))} == {"right"}


@pytest.mark.parametrize(
    ("topics", "habit", "mistake"),
    [
        (ENTROPY_TOPICS, {"base": math.e}, "natural_log"),
        (ENTROPY_TOPICS, {"base": 10}, "log_10"),
        (ENTROPY_TOPICS, {"subtracts": False}, "entropy_left"),
        ([*ENTROPY_TOPICS, "gini", "cart"], {"weighted": False}, "unweighted"),
        (["cart"], {"habit": "3 ways"}, "three_ways"),
        (["gain-ratio"], {"habit": "by gain"}, "by_gain"),
        (["missing"], {"habit": "unscaled"}, "not_scaled"),
        (["regression"], {"habit": "divides"}, "mean_error"),
        (["regression"], {"habit": "unsquared"}, "not_squared"),
        (["pruning"], {"habit": "counts right"}, "counted_right"),
    ],
)
def test_a_habit_costs_one_mark_on_every_sheet_and_is_the_only_mistake_named(topics, habit, mistake, class_set):
    for topic in topics:
        for sheet in students(class_set(topic)):
            pairs = zip(Student().solve(topic, sheet), Student(**habit).solve(topic, sheet))
            first = next(n for n, (right, wrong) in enumerate(pairs, 1) if wrong != pytest.approx(right))
            answers = graded(sheet, Student(ROUNDED_STEPS, **habit).solve(topic, sheet))
            assert [one.number for one in answers if not one.earns_mark] == [first]
            assert {one.mistakes[0] for one in answers if one.mistakes} == {mistake}


@pytest.mark.parametrize("sheets", [slice(1), pytest.param(slice(1, None), marks=pytest.mark.slow)])
@pytest.mark.parametrize("topic", TOPICS)
def test_a_slip_at_any_question_costs_only_that_question(topic, sheets, class_set):
    for sheet in students(class_set(topic))[sheets]:
        for number, right in enumerate(Student().solve(topic, sheet), 1):
            student = Student(ROUNDED_STEPS, slip=(number, 1 if isinstance(right, int) else 0.37))
            answers = student.solve(topic, sheet)
            slipped = answers[number - 1] != (right if isinstance(right, str) else pytest.approx(right, abs=0.01))
            assert marks_lost(sheet, answers) == ([number] if slipped else [])


def test_a_choice_that_contradicts_the_students_own_figures_earns_nothing(class_set):
    for sheet in students(class_set("id3")):
        answers = Student(slip=(6, 0)).solve("id3", sheet)  # the second-best root
        answers[1 + answers[1:5].index(max(answers[1:5]))] += 0.37
        assert 6 in marks_lost(sheet, answers) and len(marks_lost(sheet, answers)) == 2


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS)
def test_the_learner_makes_the_split_that_the_key_gives(topic):
    for one in teach.make_class_set(2, topic=topic, seed=SEED).assignments.values():
        problem, answers = one.problem, [question.answer for question in one.worksheets[0].questions]
        validation = problem.for_fitting(problem.validation) if problem.validation else None
        tree = one.topic.learner().fit(*problem.for_fitting(problem.rows), validation=validation).tree_
        if topic == "pruning":
            assert tree.n_leaves == answers[10]
        elif topic == "cart":
            assert (answers[7],) in tree.root.split.groups
        else:
            assert (tree.root.split.threshold or tree.root.split.feature) in answers


def test_the_scaling_decides_the_root_when_values_are_missing(class_set):
    for sheet in students(class_set("missing")):
        assert Student().solve("missing", sheet)[7] != Student(habit="unscaled").solve("missing", sheet)[7]


@pytest.mark.slow
def test_no_fixed_list_of_answers_does_well_at_pruning(class_set):
    sheets = students(class_set("pruning", 20))
    keys = [Student().solve("pruning", sheet) for sheet in sheets]
    assert {key[9] for key in keys} == {"keep", "cut"}  # at the root
    scores = [12 - len(marks_lost(sheet, key)) for sheet, key in zip(sheets, keys[1:] + keys[:1])]
    assert sum(scores) / len(scores) < 4.5


@pytest.mark.parametrize("typed", ["0", "1e300", "-1", "yes"])
@pytest.mark.parametrize("topic", TOPICS)
def test_any_answers_can_be_followed_through(topic, typed, class_set):
    sheet = students(class_set(topic))[0]
    answers = Student().solve(topic, sheet)
    assert len(marks_lost(sheet, [answers[0], *[typed] * (len(answers) - 1)])) >= 4


@pytest.mark.parametrize("topic", ONE_QUICK)
def test_the_language_does_not_change_the_tables(topic, class_set, tmp_path):
    teach.make_class_set(2, topic=topic, seed=SEED, lang="zh").save(tmp_path)
    for english, chinese in zip(students(class_set(topic)), students(tmp_path)):
        for one, other in zip(Student().solve(topic, english), Student().solve(topic, chinese), strict=True):
            assert isinstance(one, str) or one == pytest.approx(other)


@pytest.mark.slow
@pytest.mark.parametrize("topic", ["id3", "gini", "cart", "numeric"])
def test_a_tied_answer_counts_with_what_follows_from_it(topic, class_set):
    sheets = students(class_set(topic, {"numeric": 90, "gini": 50}.get(topic, 20)))
    assert any(Student().solve(topic, sheet) != Student(tie=-1).solve(topic, sheet) for sheet in sheets)
    for sheet in sheets:
        assert {one.verdict for one in graded(sheet, Student(tie=-1).solve(topic, sheet))} == {"right"}


def oddly_typed(answer):
    if isinstance(answer, str):
        return f" {answer.upper()}. "
    return f"{answer:.3f}".replace(".", ",").translate({code: code + 0xFEE0 for code in b"0123456789"})


@pytest.mark.parametrize("topic", ["numeric", pytest.param("pruning", marks=pytest.mark.slow)])
def test_a_class_is_marked_end_to_end(topic, class_set, cli, tmp_path):
    folder, expected = class_set(topic, 8), []
    for at, sheet in enumerate(students(folder)):
        answers, place = Student(ROUNDED_STEPS).solve(topic, sheet), tmp_path / "in" / sheet.name
        n = len(answers)
        match at % 8:
            case 0:
                hand_in(place, answers)
                expected.append([str(n), "marked", ""])
            case 1:
                hand_in(place, [answers[0], answers[1] + 0.02, *answers[2:]])
                expected.append([str(n - 1), "marked", "Q2"])
            case 2:
                hand_in(place, [""] * n)
                expected.append(["0", "blank", "Q1"])
            case 3 | 4 | 5:
                sep, encoding = [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")][at % 8 - 3]
                hand_in(place, map(oddly_typed, answers), sep, encoding)
                expected.append([str(n), "marked", ""])
            case 6:
                expected.append(["", "missing", ""])
            case 7:
                place.mkdir()
                (place / "answers.csv").write_bytes(b"\x89PNG\0\xff")
                expected.append(["", "unreadable", ""])
    result = cli("mark", folder / "keys", "in", "-o", "feedback")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert result.status == 0
    assert result.out.startswith("student,score,out_of,")
    assert [[row["score"], row["status"], row["first_wrong"]] for row in rows] == expected
    assert "07: no answers.csv" in result.err and "08: answers.csv" in result.err
    assert len(list((tmp_path / "feedback").iterdir())) == 8
    assert "first wrong step: Q2" in (tmp_path / "feedback" / "02.md").read_text("utf-8")


@pytest.mark.parametrize("topic", ONE_QUICK)
def test_chinese_homework_has_no_english(topic, cli, tmp_path):
    assert cli("exercise", "--topic", topic, "--count", 2, "--lang", "zh", "--seed", SEED, "-o", "set").status == 0
    answers = Student().solve(topic, tmp_path / "set/students/01")
    hand_in(tmp_path / "in/01", ["0.111 比特", *answers[1:]], encoding="gbk")
    hand_in(tmp_path / "in/02", Student().solve(topic, tmp_path / "set/students/02"))
    assert "--encoding" in cli("mark", "set/keys", "in", "-o", "unread").out
    n = len(answers)
    assert re.findall(r"\n0\d,(\d+)", cli("mark", "set/keys", "in", "--encoding", "gbk").out) == [str(n - 1), str(n)]
    for name in ("students/01/questions.md", "students/01/data.csv", "keys/01/key.md", "feedback/01.md"):
        words = set(re.findall("[A-Za-z]{4,}", (tmp_path / "set" / name).read_text("utf-8")))
        assert words <= {"answers", "Gain", "Gini", "ratio", "index", "CART"}


@pytest.mark.parametrize("topic", TOPICS)
def test_the_moodle_quiz_has_a_variant_for_each_table(topic, class_set):
    folder = class_set(topic)
    category, *variants = ElementTree.parse(folder / "quiz.xml").getroot()
    assert (category.get("type"), {variant.get("type") for variant in variants}) == ("category", {"cloze"})
    for variant, sheet in zip(variants, students(folder), strict=True):
        gaps = re.findall(r"\{1:(\w+):((?:\\.|[^}\\])*)\}", variant.findtext("questiontext/text"))
        for tie in (0, -1):
            for (kind, choices), answer in zip(gaps, Student(tie=tie).solve(topic, sheet), strict=True):
                right = [choice[1:].split("#")[0] for choice in choices.split("~") if choice.startswith("=")]
                if isinstance(answer, str):
                    assert kind == "MULTICHOICE" and answer in right
                else:
                    numbers = [tuple(map(float, choice.split(":"))) for choice in right]
                    assert kind == "NUMERICAL" and pytest.approx((answer, TOLERANCE), abs=1e-6) in numbers


def test_the_seed_is_large_and_kept_with_the_keys(cli, tmp_path):
    assert cli("exercise", "--count", 2, "-o", "set").status == 0
    seed = int((tmp_path / "set/keys/seed.txt").read_text())
    assert seed > 2**80
    assert [path.name for path in (tmp_path / "set").rglob("*.*") if str(seed) in path.read_text()] == ["seed.txt"]
    assert cli("exercise", "--count", 3, "--seed", seed, "-o", "set").status == 0  # a late student joins
    assert len(students(tmp_path / "set")) == 3
    assert "so short a seed" in cli("exercise", "--count", 1, "--seed", 7, "-o", "short").err


def test_a_class_grows_past_99_without_a_second_sheet_for_anyone(tmp_path):
    assert list(teach.make_class_set(100, topic="regression").students)[::98] == ["01", "99"]
    teach.make_class_set(names=["001"], seed=SEED).save(tmp_path)
    with pytest.raises(ValueError, match="01 would be the same student"):
        teach.make_class_set(1, seed=SEED).save(tmp_path)


def test_nothing_is_overwritten_or_half_written(cli, tmp_path):
    (tmp_path / "set/keys/02").mkdir(parents=True)
    (tmp_path / "set/keys/02/key.md").write_text("mine")
    (tmp_path / "set/students").mkdir()
    (tmp_path / "set/students/03").write_text("a file where a folder should go")
    before = sorted(tmp_path.rglob("*"))
    assert "already holds" in cli("exercise", "--count", 3, "-o", "set").err
    assert sorted(tmp_path.rglob("*")) == before
    (tmp_path / "set/keys/02/key.md").unlink()
    before = sorted(tmp_path.rglob("*"))
    assert cli("exercise", "--count", 3, "-o", "set").status == 1
    assert sorted(tmp_path.rglob("*")) == before


def test_names_become_safe_folders_and_stay_text(cli, tmp_path):
    names = ["张伟", "Zoë O'Neil", "Smith, Jo.", "../up", "NUL", "com1.x", "=SUM(A1:A9)", "@home", "محمد"]
    (tmp_path / "names.txt").write_text("\n".join(["Name", *names]), "utf-16")
    assert cli("exercise", "--names", "names.txt", "-o", "set").status == 0
    folders = {"张伟", "Zoë O'Neil", "Smith, Jo", "_._up", "NUL_", "com1_.x", "=SUM(A1_A9)", "@home", "محمد"}
    assert {path.name for path in students(tmp_path / "set")} == folders
    rows = list(csv.DictReader(io.StringIO(cli("mark", "set/keys", "set/keys").out)))
    assert {row["student"] for row in rows} == {"'" + name if name[0] in "=@" else name for name in names}
    assert all(row["score"] == row["out_of"] for row in rows)


def test_names_that_look_like_numbers_stay_text(cli, tmp_path):
    changed, unchanged = ["00123", "110101200001011234", "1E5", "3-4", "-5", "True"], ["20231001", "Ann 2"]
    teach.make_class_set(names=changed + unchanged).save(tmp_path)
    rows = csv.DictReader(io.StringIO(cli("mark", "keys", "keys").out))
    assert {row["student"] for row in rows} == {*unchanged, *("'" + name for name in changed)}


@pytest.mark.parametrize(
    "text",
    [
        "Lee, Ann\n\n007\n",
        'Student ID\r\n"Lee, Ann"\r\n007',
        "Class 3B\n\nName\nLee, Ann\n007",
        "# Exported: 2021-07-23\nLee, Ann\n007",
        'Name,\n"Lee, Ann",\n007,\n,\n',
    ],
)
def test_ways_to_list_names(text):
    assert read_names(io.StringIO(text)) == ["Lee, Ann", "007"]


@pytest.mark.parametrize("text", ["ID,Surname\n1,Lee", "学号;姓名\n1;张伟", '"Ann","Lee"', "Ann\tLee\nBo\tLi"])
def test_a_list_with_several_columns_is_refused(text):
    with pytest.raises(ValueError, match="several columns"):
        read_names(io.StringIO(text))


@pytest.mark.parametrize("names", [["Ann", "Ann"], ["Ann", "ann "], ["Zoë", "Zoe\u0308"], ["a/b", "a:b"], ["7", "07"]])
def test_names_that_would_share_a_folder_are_refused(names):
    with pytest.raises(ValueError, match="tells the students apart"):
        teach.make_class_set(names=names)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "either a count or names"),
        ({"count": 2, "names": ["Ann"]}, "either a count or names"),
        ({"count": 0}, "count must be"),
        ({"names": []}, "number of names"),
        ({"names": ["Ann", " "]}, "blank"),
        ({"count": 1, "topic": "svm"}, "topic must be"),
        ({"count": 1, "seed": -1}, "seed must be"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        teach.make_class_set(**options)
