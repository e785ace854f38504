"""How each SQL engine quotes names and text, and converts a column to numbers, times or exact text.

An engine's own conversion is too willing: it may take 10-20 for 10. So each conversion comes with a test for the cells
that are neither typed values, plain numerals nor ISO 8601. A `column` here is a quoted name.
"""

import re

from ..inputs.times import Time, time_text

NUMERAL = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"
# These two are spelled out digit by digit, so that they serve both as regular expressions and in SQLite's GLOB.
_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
_MINUTE = "[0-2][0-9]:[0-5][0-9]"
_CLOCK = f"{_MINUTE}(:[0-5][0-9]([.][0-9]+)?)?"
# Text that a loader may have stored under another type: as a number, a time or a boolean.
_MAY_BE_RETYPED = re.compile(
    r" *[-+.]?[0-9].*|[a-z]+[ .]+[0-9].*[0-9]{4}|[tfyn]|true|false|yes|no|on|off", re.IGNORECASE
)
_TYPES = {Time.DATE: "DATE", Time.DATETIME: "TIMESTAMP", Time.TIME_OF_DAY: "TIME"}
_ISO_8601 = {
    Time.DATE: f"^{_DAY}([ T]{_CLOCK})?$",
    Time.DATETIME: f"^{_DAY}([ T]{_CLOCK})?$",
    Time.INSTANT: f"^{_DAY}[ T]{_CLOCK}(Z|[-+][0-9:]+)$",
    Time.TIME_OF_DAY: f"^{_CLOCK}$",
}


class Dialect:
    """Standard SQL. In the templates, the first {} is a column."""

    title: str
    name_quote = '"'
    double = "DOUBLE"
    times = _TYPES | {Time.INSTANT: "TIMESTAMPTZ"}  # the kinds of time that it can store
    is_text = "TYPEOF({}) IN ('text', 'blob', 'VARCHAR')"
    matches = "REGEXP_MATCHES(CAST({} AS TEXT), '{}')"
    exact_text = 'CAST({} AS TEXT) COLLATE "binary"'  # compared character for character, whatever the column says
    iso_text = "CAST({} AS TEXT)"  # a time, in ISO 8601
    without_last_zeros = "RTRIM(CAST({} AS TEXT), '0')"
    caveat = ""

    def name(self, name: str) -> str:
        return _quoted(name, self.name_quote)

    def identity(self, name: str) -> bytes:
        """What the engine tells names apart by."""
        return name.encode(errors="surrogatepass").lower()

    def string(self, text: str) -> str:
        return _quoted(text, "'")

    def among_texts(self, column: str, texts: list[str], numerals: bool) -> str:
        """For categories that were text. If the column is of another type, the engine converts them to it."""
        literals = list(map(self.string, texts))
        exactly = among(self.exact_text.format(column), literals)
        if not any(map(_MAY_BE_RETYPED.fullmatch, texts)):
            return exactly
        return f"({among(column, literals)} AND (NOT {self.is_text.format(column)} OR {exactly}))"

    def number(self, column: str) -> str:
        return f"NULLIF(CAST({column} AS {self.double}), 'NaN')"

    def number_or_boolean(self, column: str) -> str:
        """For a column of ones and zeros, which may be stored as TRUE and FALSE."""
        return self.number(column)

    def is_no_number(self, column: str) -> str:
        return f"{self.is_text.format(column)} AND NOT {self.matches.format(column, NUMERAL)}"

    def time(self, column: str, kind: Time) -> str:
        return f"CAST({self.iso_text.format(column)} AS {self.times[kind]})"

    def time_literal(self, seconds: float, kind: Time) -> str:
        return f"CAST('{time_text(seconds, kind)}' AS {self.times[kind]})"

    def is_no_time(self, column: str, kind: Time) -> str:
        """Raises an error, by a cast that must fail. Otherwise a column of the wrong type gives NULL for every row."""
        error = f"CAST('not a {kind} as the top of this query shows: ' || CAST({column} AS TEXT) AS INTEGER) = 0"
        is_iso = self.matches.format(self.iso_text.format(column), _ISO_8601[kind])
        return f"CASE WHEN NOT {is_iso} THEN {error} END"


class DuckDB(Dialect):
    title = "DuckDB"
    times = Dialect.times | {Time.DURATION: "INTERVAL"}

    def time_literal(self, seconds: float, kind: Time) -> str:
        return f"INTERVAL '{seconds:.6f} seconds'" if kind is Time.DURATION else super().time_literal(seconds, kind)

    def is_no_time(self, column: str, kind: Time) -> str:
        return f"TYPEOF({column}) <> 'INTERVAL'" if kind is Time.DURATION else super().is_no_time(column, kind)


class PostgreSQL(Dialect):
    title = "PostgreSQL"
    double = "DOUBLE PRECISION"
    is_text = "CAST(PG_TYPEOF({}) AS TEXT) IN ('text', 'character varying', 'character', 'citext')"
    matches = """(CAST({} AS TEXT) COLLATE "C" ~ '{}')"""
    exact_text = 'CAST({} AS TEXT) COLLATE "C"'
    iso_text = "RTRIM(TO_JSON({}) #>> '{{}}')"  # a cast to text would follow the session's DateStyle

    def identity(self, name: str) -> bytes:
        return name.encode(errors="surrogatepass")[:63]  # PostgreSQL ignores the bytes after the 63rd

    def number_or_boolean(self, column: str) -> str:
        """It casts no boolean to a float, but it casts everything to text."""
        return self.number(f"REPLACE(REPLACE({self.exact_text.format(column)}, 'true', '1'), 'false', '0')")


class MySQL(Dialect):
    """By default it takes "x" for text and \\ for an escape, and ignores case, accents and trailing spaces."""

    title = "MySQL and MariaDB"
    name_quote = "`"
    times = _TYPES | {Time.DATETIME: "DATETIME(6)", Time.TIME_OF_DAY: "TIME(6)"}
    is_text = "CHARSET({}) <> 'binary'"
    matches = "(CAST({} AS CHAR) REGEXP '{}')"
    exact_text = "CAST(CONVERT({} USING utf8mb4) AS BINARY)"
    iso_text = "CAST({} AS CHAR)"
    without_last_zeros = "TRIM(TRAILING '0' FROM CAST({} AS CHAR))"
    caveat = "No column may be a BIT, or a TIMESTAMP, which changes with the session's time zone."
    _ESCAPES = str.maketrans({"\\": r"\\", "\r": r"\r", "\x1a": r"\Z"})  # its client would act on the last two

    def identity(self, name: str) -> bytes:
        return super().identity(name.lower())

    def string(self, text: str) -> str:
        return super().string(text.translate(self._ESCAPES))

    def among_texts(self, column: str, texts: list[str], numerals: bool) -> str:
        if numerals:  # these are compared with text as bytes, and with a number as numbers
            return among(column, [f"CAST({self.string(text)} AS BINARY)" for text in texts])
        return among(self.exact_text.format(column), list(map(self.string, texts)))

    def number(self, column: str) -> str:
        # CONCAT gives the text of an ENUM, which would otherwise count as its position.
        return f"IF({self.is_text.format(column)}, CONCAT({column}) + 0e0, {column} + 0e0)"

    def is_no_time(self, column: str, kind: Time) -> str:
        is_iso = self.matches.format(column, _ISO_8601[kind])
        return f"{column} IS NOT NULL AND NOT ({is_iso} AND {self.time(column, kind)} IS NOT NULL)"


class SQLite(Dialect):
    """It keeps times as text. ISO 8601 sorts as time does, so they are compared as text."""

    title = "SQLite"
    name_quote = "`"  # within double quotes, the name of an absent column would be taken for text

    def is_no_number(self, column: str) -> str:
        # To compare text with a number, SQLite converts it only if it is wholly a numeral. DuckDB takes words too.
        has_words = f"LTRIM(CAST({column} AS TEXT), '+-.0123456789eE ') <> ''"
        return f"{self.is_text.format(column)} AND (CAST({column} AS DOUBLE) <> {column} OR {has_words})"

    def time(self, column: str, kind: Time) -> str:
        text = f"CAST({column} AS TEXT)"
        if kind is Time.DATE:
            return f"SUBSTR({text}, 1, 10)"
        if kind is not Time.INSTANT:  # to the microsecond
            length = len("2024-01-31 09:30:00.000000" if kind is Time.DATETIME else "09:30:00.000000")
            return f"REPLACE(SUBSTR({text}, 1, {length}), 'T', ' ')"
        # DATETIME moves a time to UTC, but rounds the fraction of a second. So that is taken out, and put back.
        rest = f"SUBSTR({text}, 20)"
        whole = f"DATETIME(SUBSTR({text}, 1, 19) || LTRIM({rest}, '.0123456789'))"
        return f"{whole} || SUBSTR(PRINTF('%.6f', ({rest} GLOB '.*') * {rest}), 2)"

    def time_literal(self, seconds: float, kind: Time) -> str:
        """With every digit, so that a time that leaves out its zeros does not sort after it."""
        text = time_text(seconds, Time.DATETIME if kind is Time.INSTANT else kind)
        return f"'{text}'" if kind is Time.DATE or "." in text else f"'{text}.000000'"

    def is_no_time(self, column: str, kind: Time) -> str:
        text = f"CAST({column} AS TEXT)"
        day = self.time(column, Time.DATE)
        if kind is Time.TIME_OF_DAY:
            return f"NOT ({_is_clock(text)})"
        year = f"SUBSTR({text}, 1, 4)"
        month = f"SUBSTR({text}, 6, 2)"
        day_of_month = f"SUBSTR({text}, 9, 2)"
        february = f"WHEN {month} = '02' THEN CASE CAST({year} AS INTEGER) % 4 WHEN 0 THEN '29' ELSE '28' END"
        last = f"CASE {february} WHEN {month} IN ('04', '06', '09', '11') THEN '30' ELSE '31' END"
        is_day = f"{day} GLOB '{_DAY}' AND {month} BETWEEN '01' AND '12' AND {day_of_month} BETWEEN '01' AND {last}"
        if kind is Time.INSTANT:
            has_zone = f"({text} GLOB '*Z' OR {text} GLOB '*:*[-+]??:??')"
            return f"NOT ({is_day} AND {has_zone} AND ({column} IS NULL OR DATETIME({text}) IS NOT NULL))"
        has_clock = f"{text} GLOB '{_DAY}[ T]*' AND {_is_clock(f'SUBSTR({text}, 12)')}"
        return f"NOT ({is_day} AND ({text} GLOB '{_DAY}' OR {has_clock}))"


class Portable(SQLite):
    """What SQLite and DuckDB both understand."""

    title = "SQLite and DuckDB"
    name_quote = '"'
    times = _TYPES


DIALECTS = {None: Portable(), "sqlite": SQLite(), "duckdb": DuckDB(), "postgresql": PostgreSQL(), "mysql": MySQL()}


def among(expression: str, literals: list[str]) -> str:
    return f"{expression} = {literals[0]}" if len(literals) == 1 else f"{expression} IN ({', '.join(literals)})"


def _is_clock(text: str) -> str:
    return f"({text} || ':00') GLOB '{_MINUTE}:[0-5][0-9]*' AND LTRIM({text}, '0123456789:.') = '' AND {text} < '24'"


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}")
    return quote + text.replace(quote, quote * 2) + quote
