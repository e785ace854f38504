"""How each SQL engine quotes names and text, and reads a column as numbers, dates or exact text.

An export cannot know a column's type: one loader makes a DATE or a DOUBLE of what another leaves as text, with `?` or
nothing for a gap. So each reading here takes either, and gives NULL for a gap and for anything that it cannot read.
"""

import re
from collections.abc import Mapping
from typing import ClassVar

from ..inputs.features import Feature
from ..inputs.times import Time, time_text

_NUMERAL = "^[-+ .]*[0-9]+[.]?[-+0-9eE]* *$"
_DAY, _CLOCK = "[0-9]{4}-[0-9]{2}-[0-9]{2}", "[0-9]{2}:[0-9:.]+"
_ISO_8601 = {
    Time.DATE: f"^ *{_DAY}([ T]{_CLOCK})? *$",
    Time.DATETIME: f"^ *{_DAY}([ T]{_CLOCK})? *$",
    Time.INSTANT: f"^ *{_DAY}[ T]{_CLOCK}[-+Z][0-9:]* *$",
    Time.TIME_OF_DAY: f"^ *{_CLOCK} *$",
}
_TYPES = {Time.DATE: "DATE", Time.DATETIME: "TIMESTAMP", Time.INSTANT: "TIMESTAMPTZ", Time.TIME_OF_DAY: "TIME"}
_FIELDS = re.compile("%(.)([^%]*)")  # of a `strptime` format: each letter, and the text that follows its field


class Dialect:
    """What the engines have in common. A `column` is a quoted name."""

    title: ClassVar[str]
    name_quote: ClassVar[str] = '"'
    double: ClassVar[str] = "DOUBLE"
    text_type: ClassVar[str] = "TEXT"
    types: ClassVar[Mapping[Time, str]] = _TYPES
    time_letters: ClassVar[Mapping[str, str]] = {}  # its own for those of `strptime`

    def name(self, name: str) -> str:
        return _quoted(name, self.name_quote)

    def identity(self, name: str) -> bytes:
        """What the engine tells names apart by."""
        return name.encode(errors="surrogatepass").lower()

    def string(self, text: str) -> str:
        return _quoted(text, "'")

    def text(self, column: str) -> str:
        return f"CAST({column} AS {self.text_type})"

    def exact_text(self, column: str) -> str:
        """Text that is compared character for character."""
        return self.text(column)

    def among_texts(self, column: str, texts: list[str], numerals: bool) -> str:
        """For categories that were text. If the column is of another type, the engine converts them to it."""
        return among(column, list(map(self.string, texts)))

    def number(self, column: str, feature: Feature) -> str:
        raise NotImplementedError

    def matches(self, column: str, pattern: str) -> str:
        raise NotImplementedError

    def is_text(self, column: str) -> str:
        return f"TYPEOF({column}) IN ('text', 'VARCHAR')"

    def has_digit(self, column: str) -> str:
        """Few ways of writing a gap have one."""
        return self.matches(column, "[0-9]")

    def unreadable(self, column: str, feature: Feature, reading: str) -> str:
        """A test for a cell such as `1,5` or `$20`, which is no gap and yet cannot be read as a number or a time."""
        return f"{self.has_digit(column)} AND {reading} IS NULL"

    def time(self, column: str, feature: Feature) -> str:
        """From the engine's own types, from ISO 8601, and from text as the training table wrote it."""
        if feature.time is None or feature.time not in self.types:
            raise self.cannot_read(feature)
        kind, text = self.types[feature.time], self.text(column)
        cases = f"WHEN {self.matches(column, _ISO_8601[feature.time])} THEN CAST({text} AS {kind})"
        if feature.time_format:
            fields = _FIELDS.findall(feature.time_format)
            if any(letter not in self.time_letters for letter, _ in fields):
                raise self.cannot_read(feature)
            cases += f" WHEN {self.has_digit(column)} THEN CAST({self.parsed_time(text, fields)} AS {kind})"
        return f"CASE {cases} END"

    def parsed_time(self, text: str, fields: list[tuple[str, str]]) -> str:
        raise NotImplementedError

    def time_literal(self, seconds: float, kind: Time) -> str:
        return self.string(time_text(seconds, kind))

    def cannot_read(self, feature: Feature) -> ValueError:
        if feature.time is Time.DURATION:
            cause = "holds durations, which are stored there in no one way; train on a number of seconds or days"
        elif feature.time not in self.types:
            cause = "holds times with a zone, which are not stored there; convert them to UTC and drop the zone"
        else:
            cause = f"holds times written as {feature.time_format}, which it cannot read; write them as ISO 8601 does"
        return ValueError(f"cannot write SQL for {self.title}: column {feature.name!r} {cause}")


class DuckDB(Dialect):
    title = "DuckDB"
    time_letters: ClassVar = {letter: f"%{letter}" for letter in "YymdHIMSfpbBaAzZ"}

    def number(self, column: str, feature: Feature) -> str:
        return f"NULLIF(TRY_CAST({column} AS DOUBLE), 'NaN')"

    def matches(self, column: str, pattern: str) -> str:
        return f"REGEXP_MATCHES({self.text(column)}, '{pattern}')"

    def time(self, column: str, feature: Feature) -> str:
        if feature.time is not Time.DURATION:
            return super().time(column, feature)
        # pandas writes a negative duration as -1 days +23:00:00, and Python puts a comma after the days.
        interval = f"CAST(TRANSLATE({self.text(column)}, '+,', '') AS INTERVAL)"
        return f"CASE WHEN {self.matches(column, ':|day')} THEN EPOCH({interval}) END"

    def parsed_time(self, text: str, fields: list[tuple[str, str]]) -> str:
        format = "".join(self.time_letters[letter] + after for letter, after in fields)
        return f"TRY_STRPTIME({text}, {self.string(format)})"

    def time_literal(self, seconds: float, kind: Time) -> str:
        return repr(seconds) if kind is Time.DURATION else super().time_literal(seconds, kind)


class PostgreSQL(Dialect):
    title = "PostgreSQL"
    double = "DOUBLE PRECISION"
    time_letters: ClassVar = {
        **{"Y": "YYYY", "y": "YY", "m": "MM", "d": "DD", "b": "Mon", "B": "Month", "a": "Dy", "A": "Day"},
        **{"H": "HH24", "I": "HH12", "M": "MI", "S": "SS", "f": "US", "p": "AM"},
    }
    _LONGEST_NAME = 63  # bytes; the rest is dropped

    def identity(self, name: str) -> bytes:
        return name.encode(errors="surrogatepass")[: self._LONGEST_NAME]

    def number(self, column: str, feature: Feature) -> str:
        return f"CASE WHEN {self.matches(column, f'{_NUMERAL}|^-?Infinity$')} THEN CAST({column} AS {self.double}) END"

    def matches(self, column: str, pattern: str) -> str:
        return f"{self.text(column)} ~ '{pattern}'"

    def is_text(self, column: str) -> str:
        return f"CAST(PG_TYPEOF({column}) AS TEXT) IN ('text', 'character varying', 'character')"

    def parsed_time(self, text: str, fields: list[tuple[str, str]]) -> str:
        # Unless quoted, a letter between fields would be read as a field.
        format = "".join(self.time_letters[letter] + re.sub(r"(\w)", r'"\1"', after) for letter, after in fields)
        return f"TO_TIMESTAMP({text}, {self.string(format)})"


class MySQL(Dialect):
    """By default it takes "x" for text and \\ for an escape, and ignores case, accents and trailing spaces."""

    title = "MySQL and MariaDB"
    name_quote = "`"
    text_type = "CHAR"
    types: ClassVar = {Time.DATE: "DATE", Time.DATETIME: "DATETIME(6)", Time.TIME_OF_DAY: "TIME(6)"}
    time_letters: ClassVar = {letter: f"%{own}" for letter, own in zip("YymdHIMSfpbBaA", "YymdHIisfpbMaW")}
    _ESCAPES = str.maketrans({"\\": r"\\", "\r": r"\r", "\x1a": r"\Z"})  # its client would act on the last two

    def identity(self, name: str) -> bytes:
        return super().identity(name.lower())

    def string(self, text: str) -> str:
        return super().string(text.translate(self._ESCAPES))

    def exact_text(self, column: str) -> str:
        return f"CAST(CONVERT({column} USING utf8mb4) AS BINARY)"

    def among_texts(self, column: str, texts: list[str], numerals: bool) -> str:
        if numerals:  # these are compared with text as bytes, and with a number as numbers
            return among(column, [f"CAST({self.string(text)} AS BINARY)" for text in texts])
        return super().among_texts(self.exact_text(column), texts, numerals)

    def number(self, column: str, feature: Feature) -> str:
        return f"IF({self.matches(column, _NUMERAL)}, {column} + 0e0, NULL)"

    def matches(self, column: str, pattern: str) -> str:
        return f"{column} REGEXP '{pattern}'"

    def is_text(self, column: str) -> str:
        return f"CHARSET({column}) <> 'binary'"

    def parsed_time(self, text: str, fields: list[tuple[str, str]]) -> str:
        format = "".join(self.time_letters[letter] + after for letter, after in fields)
        if "%Y" in format and "%d" not in format:  # a month alone would be given the day 0
            text, format = f"CONCAT({text}, ' 1')", f"{format} %d"
        return f"STR_TO_DATE({text}, {self.string(format)})"


class _TimesAsText(Dialect):
    """ISO 8601 sorts as time does. A threshold has every digit, so a time that leaves out zeros is not after it."""

    def time_literal(self, seconds: float, kind: Time) -> str:
        if kind is Time.DATE:
            return super().time_literal(seconds, kind)
        text = time_text(seconds, Time.DATETIME if kind is Time.INSTANT else kind)
        return self.string(text if "." in text else f"{text}.000000")


class SQLite(_TimesAsText):
    title = "SQLite"
    name_quote = "`"  # within double quotes, the name of an absent column would be taken for text
    _DIGITS = "0123456789"

    def number(self, column: str, feature: Feature) -> str:
        return f"CASE WHEN {column} = CAST({column} AS NUMERIC) THEN CAST({column} AS REAL) END"

    def has_digit(self, column: str) -> str:
        return f"{column} GLOB '*[0-9]*'"

    def time(self, column: str, feature: Feature) -> str:
        if feature.time is None or feature.time not in self.types:
            raise self.cannot_read(feature)
        text = f"TRIM({column})"
        cases = f"WHEN {text} GLOB '{_iso_glob(feature.time)}' THEN {self._from_iso(text, feature.time)}"
        if feature.time_format:
            cases += f" WHEN {self.has_digit(column)} THEN {self._from_format(text, feature)}"
        return f"CASE {cases} END"

    def _from_iso(self, text: str, kind: Time) -> str:
        if kind is Time.DATE:
            return f"DATE({text})"
        # Its functions move a time to UTC, but round the fraction of a second. So that is taken out, and put back.
        function, length = self._function(kind), len("00:00:00" if kind is Time.TIME_OF_DAY else "2000-01-01 00:00:00")
        rest = f"SUBSTR({text}, {length + 1})"
        whole = f"{function}(SUBSTR({text}, 1, {length}) || LTRIM({rest}, '.{self._DIGITS}'))"
        return f"{whole} || SUBSTR(PRINTF('%.6f', ({rest} GLOB '.*') * {rest}), 2)"

    def _from_format(self, text: str, feature: Feature) -> str:
        """It has no `strptime`. Each field is the number at the start of what the earlier ones leave."""
        parts = {"Y": "2000", "m": "1", "d": "1", "H": "0", "M": "0", "S": "0"}
        for letter, after in _FIELDS.findall(feature.time_format or ""):
            if letter == "y":
                parts["Y"] = f"(CAST({text} AS INTEGER) + 31) % 100 + 1969"  # 69 to 68 are 1969 to 2068
            elif letter in parts:
                parts[letter] = text
            else:
                raise self.cannot_read(feature)
            text = f"SUBSTR(LTRIM({text}, '{self._DIGITS}'), {len(after) + 1})"
        return f"{self._function(feature.time)}(PRINTF('%04d-%02d-%02d %02d:%02d:%02d', {', '.join(parts.values())}))"

    def _function(self, kind: Time | None) -> str:
        return "DATE" if kind is Time.DATE else "TIME" if kind is Time.TIME_OF_DAY else "DATETIME"


class Portable(_TimesAsText):
    """What SQLite and DuckDB both understand. It looks for gaps written as text only where training had gaps."""

    title = "SQLite and DuckDB"
    _GAPS = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none")

    def number(self, column: str, feature: Feature) -> str:
        return self._unless_gap(column, feature, f"CAST({column} AS DOUBLE)")

    def time(self, column: str, feature: Feature) -> str:
        if feature.time_format or feature.time in (Time.INSTANT, Time.DURATION):
            raise ValueError(f"each engine reads the times of column {feature.name!r} its own way, so name a dialect")
        text = f"TRIM({self.text(column)})"
        if feature.time is Time.DATE:
            return self._unless_gap(column, feature, f"SUBSTR({text}, 1, {len('2000-01-01')})")
        return self._unless_gap(column, feature, f"REPLACE({text}, 'T', ' ')")

    def unreadable(self, column: str, feature: Feature, reading: str) -> str:
        if feature.time:
            return f"NOT ({reading} GLOB '{_iso_glob(feature.time)}')"
        # DuckDB raises an error by itself. SQLite, to compare text with a CAST, converts it if it is wholly a number.
        number = f"CAST({reading} AS DOUBLE)" if feature.has_missing else reading
        return f"TYPEOF({column}) = 'text' AND {number} <> {column}"

    def _unless_gap(self, column: str, feature: Feature, reading: str) -> str:
        if not feature.has_missing:
            return reading
        typed = [*feature.notation.gaps, *(text for text, _ in feature.spellings)]
        typed += [feature.notation.bare(text) for text in typed]
        gaps = dict.fromkeys([*self._GAPS, *(text.strip().lower() for text in typed)])
        listed = ", ".join(map(self.string, gaps))
        return f"CASE WHEN LOWER(TRIM({self.text(column)})) NOT IN ({listed}) THEN {reading} END"


DIALECTS: dict[str | None, type[Dialect]] = {
    None: Portable,
    "sqlite": SQLite,
    "duckdb": DuckDB,
    "postgresql": PostgreSQL,
    "mysql": MySQL,
}


def among(expression: str, literals: list[str]) -> str:
    return f"{expression} = {literals[0]}" if len(literals) == 1 else f"{expression} IN ({', '.join(literals)})"


def _iso_glob(kind: Time) -> str:
    return "??:*" if kind is Time.TIME_OF_DAY else "????-??-??*"


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}")
    return quote + text.replace(quote, quote * 2) + quote
