"""Every language has every sentence, the source uses just those, and no English is left in Chinese output."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import numpy as np
import pytest
from helpers.teaching_cases import LEARNERS, learners, table_for

import id3tree
from id3tree._support.language import catalogue, languages
from id3tree.teach import worked_solution

PACKAGE = Path(id3tree.__file__).parent
FILE_SUFFIXES = {"html", "css", "js", "json", "py", "csv", "md", "txt", "tex", "xml", "pdf", "svg", "png", "toml"}
# The books' own notation, which is the same in Chinese.
SYMBOLS = {"ID", "CART", "Ent", "Gain", "Gain_ratio", "IV", "Gini", "Gini_index", "Err", "CF", "log", "SSE", "ln"}
SYMBOLS |= {"wy"}  # in Σwy


def entries(lang):
    return {f"{section}.{name}": text for section, texts in catalogue(lang).items() for name, text in texts.items()}


def forms(entry):
    return list(entry.values()) if isinstance(entry, dict) else [entry]


def blanks(entry):
    return {name for form in forms(entry) for _, name, _, _ in Formatter().parse(form) if name is not None}


@cache
def source():
    """Every node of every module."""
    return [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]


@cache
def strings():
    return {node.value for node in source() if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def pattern(key):
    """A literal key, or an f-string that starts with its section, as a regular expression."""
    parts = key.values if isinstance(key, ast.JoinedStr) else [key]
    return "".join(re.escape(part.value) if isinstance(part, ast.Constant) else r"[\w.-]+" for part in parts)


def calls():
    """Each call of `say` whose key is written in place, with the keys that it might be."""
    for node in source():
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "say":
            keys = [node.args[0]]
            for key in keys:
                if isinstance(key, ast.IfExp):
                    keys += [key.body, key.orelse]
                elif isinstance(key, ast.Constant | ast.JoinedStr):
                    yield node, key


@pytest.mark.parametrize("lang", languages())
def test_every_language_has_every_entry_with_the_same_blanks(lang):
    english, other = entries("en"), entries(lang)
    assert sorted(english.keys() ^ other.keys()) == []
    assert [key for key in english if blanks(english[key]) != blanks(other[key])] == []
    assert [key for key, entry in other.items() if isinstance(entry, dict) and entry.keys() != {"one", "other"}] == []


def test_every_key_in_the_source_has_an_entry():
    english = entries("en")
    every_key = "\n".join(english)
    absent = [ast.unparse(key) for _, key in calls() if not re.search(f"^{pattern(key)}$", every_key, re.MULTILINE)]
    for text in strings() - english.keys():  # a key may be picked first, and said later
        section, _, name = text.partition(".")
        if section in catalogue("en") and name.isidentifier() and name not in FILE_SUFFIXES:
            absent.append(text)
    assert absent == []


def test_every_blank_is_filled():
    english, unfilled = entries("en"), []
    for call, key in calls():
        given = {keyword.arg for keyword in call.keywords}
        if isinstance(key, ast.Constant) and None not in given and (entry := english.get(key.value)):
            unfilled += [(key.value, name) for name in (blanks(entry) | set("n" * isinstance(entry, dict))) - given]
    assert unfilled == []


def test_every_entry_is_used():
    """By its key; by an f-string for its section; or by a page's script, which is handed whole sections."""
    built = [node for node in source() if isinstance(node, ast.JoinedStr) and node.values]
    patterns = re.compile("|".join(found for node in built if re.match(r"\w+\\\.", found := pattern(node))))
    pages = [path for kind in ("js", "mjs", "html") for path in PACKAGE.rglob(f"*.{kind}")]
    script_words, literal = set(re.findall(r"\w+", " ".join(path.read_text("utf-8") for path in pages))), strings()

    def is_used(key):
        section, _, name = key.partition(".")
        if section.startswith("impurity_"):  # which `Trace.term` looks up by name
            return name in literal
        return key in literal or patterns.fullmatch(key) or (section in literal and name in script_words)

    assert [key for key in entries("en") if not is_used(key)] == []


def test_no_chinese_entry_is_left_in_english():
    english = entries("en")
    for key, entry in entries("zh").items():
        for text in forms(entry):
            words = re.sub(r"\{\w+\}", "", text)
            assert not re.search(r"\b[A-Za-z][a-z]+ [a-z]+ [a-z]{2,}", words), key
            assert text not in forms(english[key]) or set(re.findall(r"[A-Za-z]*[a-z]{3,}\w*", words)) <= SYMBOLS, key


def chinese_table(seed, name="id3"):
    X, y, weights = table_for(name, seed)
    words = dict(zip("abcdepqr", "甲乙丙丁戊好中差"))
    X = {"长度": X["n"], "重量": X["m"], "颜色": [words.get(value) for value in X["c"]], "产地": ["本地"] * len(y)}
    labels = np.array([words.get(label, label) for label in y]).view(id3tree.inputs.target.Labels)
    labels.name = "等级"
    return X, labels, weights


def english_in(text):
    return set(re.findall(r"[A-Za-z][A-Za-z_]+", text)) - SYMBOLS


@pytest.mark.parametrize("name", learners("c45", "numbers_compact"))
def test_no_english_in_a_chinese_solution(name):
    seed = len(name) % 2  # an odd one has weights
    X, y, weights = chinese_table(seed, name)
    options = {"levels": 3 + 9 * seed, "prune_rules": name in ("c45", "early"), "lang": "zh"}
    solution = worked_solution(X, y, LEARNERS[name], sample_weight=weights, **options)
    assert english_in(solution.to_text()) == set()
    assert '<html lang="zh">' in solution.to_html()


def test_the_language_ends_with_the_call():
    X, y, _ = chinese_table(0)
    worked_solution(X, y, lang="zh")
    assert "Growing a tree" in str(worked_solution(X, y))
    with pytest.raises(ValueError, match="lang must be one of"):
        worked_solution(X, y, lang="xx")
