"use strict";
// Reads a typed field as `id3tree predict` reads a cell. The lesson has no Python to ask.

const GAP = /^(|\?|na|n\/a|n\.a\.|nan|nat|null|none|nil|missing|--?|–|—|\.|<na>|#(n\/a|num!|name\?|div\/0!|value!|ref!))$/i;
const UNIT = /^([-+]?)[$€£¥] ?| ?[$€£¥%]$/g;

/** {value}, which is null for a gap; or {error}. */
function readField(field, typed) {
  const { name, values, gap, time, example } = field;
  if (values) return { value: typed === "" ? gap : Number(typed) };
  const narrow = (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0);
  const text = typed.replace(/[\uff01-\uff5e]/g, narrow).replace(/\s+/g, " ").trim();
  if (GAP.test(text)) return { value: null };
  const blanks = { name, example, text };
  if (time) {
    const value = readTime(text, field);
    return Number.isNaN(value) ? { error: say("lesson_row.not_a_time", blanks) } : { value };
  }
  const [point, comma] = [readNumber(text, ".", ","), readNumber(text, ",", ".")];
  const unit = text.match(/[$€£¥%]/)?.[0];
  const isOtherUnit = unit && !field.units.includes(unit);
  if (isOtherUnit || (point === null && comma === null)) return { error: say("lesson_row.not_a_number", blanks) };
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
