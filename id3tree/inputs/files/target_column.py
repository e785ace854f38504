"""The target column of a file: which rows have a label, and whether the labels are numbers or text."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import isnan

import numpy as np

from ..._support.arrays import Array
from ..columns import EXACT_INTEGERS, MISSING, Coded, factorize
from ..features import Feature
from ..matching import reader
from ..messages import refusal, report
from ..numerals import BARE, check_no_units, is_no_number, is_numeral, plain_numbers
from ..spelling import may_mean_missing, tidied, tidy
from ..target import Labels, class_array
from .column_types import Conventions, text_column, typed_frame
from .sheet import Sheet

_FEW_CLASSES = 10  # up to so many numbers among words may be classes, as in 1, 2, 3+


def _cells(sheet: Sheet, name: str) -> Coded:
    return tidied(factorize(sheet.named(name).split("\0")))


def _holds_numbers(sheet: Sheet, target: str) -> bool:
    """Codes like 007 are text. Numbers among words count only if they are too varied to be classes."""
    column = sheet.named(target)
    if sheet.declared.get(target) == "categories" or re.search(r"\0 *(0\d|\d{19})", "\0" + column):
        return False
    if column.strip("\0") and plain_numbers(column, "," if "," in column else ".") is not None:
        return True
    words = [cell for cell in {*map(tidy, set(column.split("\0")))} if not may_mean_missing(cell)]
    numerals = [cell for cell in words if is_numeral(cell)]
    is_varied = len(numerals) > _FEW_CLASSES or any(re.search(r"[.,]\d*[1-9]", cell) for cell in numerals)
    return bool(numerals) and (numerals == words or (is_varied and 2 * len(numerals) >= len(words)))


def without_unlabelled(sheet: Sheet, target: str, conventions: Conventions) -> Sheet:
    """Done before the columns are typed, so that a row of notes cannot spoil them."""
    if _holds_numbers(sheet, target):
        cells = factorize(sheet.named(target).split("\0"))
        labelled = np.array([not is_no_number(cell.strip()) for cell in cells.values])[cells.codes]
    else:
        labels = text_column(sheet, target, _cells(sheet, target), replace(conventions, keep_case=True))
        labelled = labels.codes != MISSING
    if not labelled.any():
        raise refusal("input.empty_target", origin=sheet.origin, column=target)
    if labelled.all():
        return sheet
    report("input.unlabelled", n=np.count_nonzero(~labelled), total=len(labelled))
    return sheet.without((~labelled).nonzero()[0].tolist())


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
    unit = ""
    if as_numbers or (not as_text and _holds_numbers(sheet, target)):
        required = {target: Feature(target)} if as_numbers else {}
        frame = typed_frame(sheet, [target], conventions, (), required)
        values = frame.data[target]
        unit = frame.notations.get(target, BARE).unit
    if not isinstance(values, np.ndarray):
        cells = _cells(sheet, target)
        if not as_text and target not in sheet.declared:
            check_no_units(target, cells)
        values = _text_labels(sheet, target, cells, conventions.keep_case, [str(label) for label in classes])
    elif (np.abs(values) < EXACT_INTEGERS).all() and not (values % 1).any():
        values = values.astype(np.int64)
    labels: Labels = values.view(Labels)
    labels.name = target
    labels.unit = unit
    return labels


def _text_labels(sheet: Sheet, target: str, cells: Coded, keep_case: bool, known: list[str]) -> Array:
    if known and not keep_case:
        codes = map(reader(Feature(target, tuple(known)), typed=True), cells.values)
        cells = cells.renamed([cell if isnan(code) else known[int(code)] for cell, code in zip(cells.values, codes)])
    cells = text_column(sheet, target, cells, Conventions(keep_case=keep_case or bool(known), keep_na=True))
    return class_array(cells.values).take(cells.codes)
