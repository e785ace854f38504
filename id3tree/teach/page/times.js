"use strict";
// Reads a typed date, time or duration as `id3tree predict` reads a cell. What cannot be read is NaN.

const DAY = 86400;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const CLOCK = /(?<![\d:])(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])m)?( ?(?:Z|UTC|GMT|([-+])(\d\d)(?::?(\d\d))?))?$/i;
const DURATION = /^(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;
const SHORT_YEARS = { thisCentury: 40, lastCentury: 69 }; // below the one, and from the other. Between them is doubt

const toSeconds = (hours, minutes, seconds = 0) => 3600 * hours + 60 * minutes + Number(seconds);

/** The seconds that the field's feature counts. */
function readTime(text, field) {
  const clock = text.match(CLOCK);
  const before = text.slice(0, clock?.index);
  if (field.time === "time" || field.time === "duration") {
    if (clock && !before && !Number.isNaN(readClock(clock))) return (readClock(clock) + DAY) % DAY;
    const [isDuration, days = 0, ...parts] = text.match(DURATION) ?? [];
    return isDuration ? days * DAY + toSeconds(...parts) : NaN;
  }
  if (Boolean(clock?.[5]) !== (field.time === "instant")) return NaN; // only an instant has a time zone
  const moment = readDay(before.replace(/[, ]*T?$/, ""), field) + (clock ? readClock(clock) : 0);
  return field.time === "date" ? Math.floor(moment / DAY) * DAY : moment;
}

/** Since midnight; in UTC, if a zone is given. */
function readClock([, hour, minute, second, half, , sign, hoursAhead = 0, minutesAhead = 0]) {
  if (hour > (half ? 12 : 23)) return NaN;
  const hours = half ? (hour % 12) + 12 * (half.toLowerCase() === "p") : hour;
  return toSeconds(hours, minute, second) + (sign === "-" ? 1 : -1) * toSeconds(hoursAhead, minutesAhead);
}

/** 01/02/2024 is read in the training table's order. If that had another layout, only one reading may be possible. */
function readDay(text, { layouts, order }) {
  const [, letters = {}] = layouts.find(([layout]) => new RegExp(`^(?:${layout})$`, "i").test(text)) ?? [];
  const known = letters[order[text.match(/^\d+(.)/)?.[1]]];
  const readings = (known ? [known] : Object.values(letters)).map((fields) => dayOf(text, fields));
  const days = new Set(readings.filter((day) => !Number.isNaN(day)));
  return days.size === 1 ? [...days][0] : NaN;
}

/** `fields` has the strptime letter of each number or word in the text. */
function dayOf(text, fields) {
  const parts = text.toLowerCase().match(/\d+|[a-z]+/g);
  const { Y, y, m, b, d = 1 } = Object.fromEntries(parts.map((part, at) => [fields[at], part]));
  const century = y < SHORT_YEARS.thisCentury ? 2000 : y >= SHORT_YEARS.lastCentury ? 1900 : NaN;
  const month = b ? MONTHS.findIndex((name) => b.length >= 3 && name.startsWith(b)) : m - 1;
  const date = new Date(0);
  date.setUTCFullYear(Y ?? century + Number(y), month, d);
  return date.getUTCMonth() === month ? date / 1000 : NaN;
}
