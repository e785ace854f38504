"""The target column of a file: which rows have a label, and whether the labels are numbers or text."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from math import isnan

import numpy as np

from ..._support.arrays import Array
from ..columns import EXACT_INTEGERS, MISSING, Coded, factorize
from ..features import Feature
from ..matching import reader
from ..messages import refusal, report
from ..numerals import is_no_number, is_numeral
from ..spelling import may_mean_missing, tidied, tidy
from ..target import Labels, class_array
from .column_types import Conventions, text_column, typed_frame
from .sheet import SAMPLE, Sheet

_FEW_CLASSES = 10  # up to so many different prices or percentages may be classes


def _cells(sheet: Sheet, name: str) -> Coded:
    return tidied(factorize(sheet.cells(sheet.names.index(name))))


def _holds_numbers(sheet: Sheet, target: str) -> bool:
    """Bare numbers count, but not codes like 007. Prices, or numbers among words, count if too varied to be classes."""
    cells = map(tidy, islice(dict.fromkeys(sheet.cells(sheet.names.index(target))), SAMPLE))
    words = [cell for cell in cells if not may_mean_missing(cell)]
    if sheet.declared.get(target) == "categories" or any(re.match(r"0\d|\d{19}", cell) for cell in words):
        return False
    numerals = [cell for cell in words if is_numeral(cell)]
    if len(numerals) == len(words) and re.fullmatch(r"[-+\d.,eE]+", "".join(words)):
        return True
    is_varied = len(numerals) > _FEW_CLASSES or any(re.search(r"[.,]\d*[1-9]", cell) for cell in numerals)
    return is_varied and 2 * len(numerals) >= len(words)


def without_unlabelled(sheet: Sheet, target: str, conventions: Conventions) -> Sheet:
    """Done before the columns are typed, so that a row of notes cannot spoil them."""
    if _holds_numbers(sheet, target):
        cells = factorize(sheet.cells(sheet.names.index(target)))
        labelled = np.array([not is_no_number(cell.strip()) for cell in cells.values])[cells.codes]
    else:
        labels = text_column(sheet, target, _cells(sheet, target), replace(conventions, keep_case=True))
        labelled = labels.codes != MISSING
    rows = labelled.nonzero()[0].tolist()
    if not rows:
        raise refusal("input.empty_target", origin=sheet.origin, column=target)
    if len(rows) == len(labelled):
        return sheet
    report("input.unlabelled", n=len(labelled) - len(rows), total=len(labelled))
    return sheet.only(rows)


def labels_of(
    sheet: Sheet,
    target: str,
    conventions: Conventions,
    as_text: bool,
    classes: Iterable[object] = (),
    as_numbers: bool = False,
) -> Labels:
    """The target column, as numbers or as text. Another spelling of one of the known `classes` is that class."""
    values = None
    if as_numbers or (not as_text and _holds_numbers(sheet, target)):
        required = {target: Feature(target)} if as_numbers else {}
        values = typed_frame(sheet, [target], conventions, (), required).data[target]
    if not isinstance(values, np.ndarray):
        values = _text_labels(sheet, target, conventions.keep_case, [str(label) for label in classes])
    elif (np.abs(values) < EXACT_INTEGERS).all() and not (values % 1).any():
        values = values.astype(np.int64)
    labels: Labels = values.view(Labels)
    labels.name = target
    return labels


def _text_labels(sheet: Sheet, target: str, keep_case: bool, known: list[str]) -> Array:
    cells = _cells(sheet, target)
    if known and not keep_case:
        codes = map(reader(Feature(target, tuple(known)), typed=True), cells.values)
        cells = cells.renamed([cell if isnan(code) else known[int(code)] for cell, code in zip(cells.values, codes)])
    cells = text_column(sheet, target, cells, Conventions(keep_case=keep_case or bool(known), keep_na=True))
    labels: Array = class_array(cells.values)[cells.codes]
    return labels
