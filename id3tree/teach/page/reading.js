"use strict";
// Reads a typed number or time as `id3tree predict` reads a cell. The lesson has no Python to ask.

const GAP = /^(|\?|na|n\/a|n\.a\.|nan|nat|null|none|nil|missing|--?|–|—|\.|<na>|#(n\/a|num!|name\?|div\/0!|value!|ref!))$/i;
const UNIT = /^([-+]?)[$€£¥] ?| ?[$€£¥%]$/g;
const DAY = 86400;
const DATE = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T](.+))?$/;
const CLOCK = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/;
const ZONE = / ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)$/;
const DURATION = /^(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;

/** {value}, which is null for a gap; or {error}. */
function readField({ name, values, gap, time, example }, typed) {
  if (values) return { value: typed === "" ? gap : Number(typed) };
  const narrow = (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0);
  const text = typed.replace(/[\uff01-\uff5e]/g, narrow).replace(/\s+/g, " ").trim();
  if (GAP.test(text)) return { value: null };
  const blanks = { name, example, text };
  if (time) {
    const value = readTime(text, time);
    return Number.isNaN(value) ? { error: say("lesson_row.not_a_time", blanks) } : { value };
  }
  const [point, comma] = [readNumber(text, ".", ","), readNumber(text, ",", ".")];
  if (point === null && comma === null) return { error: say("lesson_row.not_a_number", blanks) };
  if (point !== null && comma !== null && text.includes(",")) return { error: say("lesson_row.doubtful", blanks) };
  return { value: point ?? comma };
}

/** The number that the text spells with this decimal mark, or null. */
function readNumber(text, mark, thousands) {
  const bare = text.replaceAll("−", "-").replace(UNIT, (_, sign) => sign ?? "");
  const whole = `(?:[1-9]\\d{0,2}(?:[${thousands} '’]\\d{3})+|\\d+)`;
  if (!new RegExp(`^[-+]?(?:${whole}(?:[${mark}]\\d*)?|[${mark}]\\d+)(?:[eE][-+]?\\d+)?$`).test(bare)) return null;
  return Number(bare.replace(new RegExp(`[${thousands} '’]`, "g"), "").replace(",", "."));
}

/** The seconds that a feature of this kind counts, or NaN. A date has its year first, which leaves no doubt. */
function readTime(text, kind) {
  const seconds = (hours, minutes, rest = 0) => 3600 * hours + 60 * minutes + Number(rest);
  const clock = (typed) => (CLOCK.test(typed) ? seconds(...typed.match(CLOCK).slice(1)) : NaN);
  if (kind === "time" || kind === "duration") {
    const [isDuration, days = 0, ...parts] = text.match(DURATION) ?? [];
    return isDuration ? days * DAY + seconds(...parts) : clock(text);
  }
  const [, year, month, day, time = "0:00"] = text.match(DATE) ?? [];
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const [zone, sign, hours = 0, minutes = 0] = time.match(ZONE) ?? [];
  if (date.getUTCMonth() !== month - 1 || Boolean(zone) !== (kind === "instant")) return NaN;
  const moment = date / 1000 + clock(time.replace(ZONE, "")) + (sign === "-" ? 1 : -1) * seconds(hours, minutes);
  return kind === "date" ? Math.floor(moment / DAY) * DAY : moment;
}
