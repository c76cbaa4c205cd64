/**
 * The values that the model tests, each in its plain form. A row that has them so is not copied.
 * @param {Features} row
 * @returns {Inputs}
 */
function read(row) {
  const isPlain =
{%- for field in tested %}
    {% if field.reads.is_category() %}{{ field.prefix }}_INDEX.has({{ field.in_row }}){% else %}{{ js.is_plain_number(field.in_row.as_str()) }}{% endif %}{% if loop.last %};{% else %} &&{% endif %}
{%- endfor %}
  return isPlain ? /** @type {Inputs} */ (/** @type {unknown} */ (row)) : converted(row);
}

/** @typedef {ReturnType<typeof converted>} Inputs */

/** @param {Features} row */
function converted(row) {
  const isComplete =
{%- for field in tested %}
    {{ field.own_in_row }} !== undefined{% if loop.last %};{% else %} &&{% endif %}
{%- endfor %}
  if (!isComplete) checkKeys(row);
  return {
{%- for field in tested %}
    {{ field.key }}: {{ field.conversion }},
{%- endfor %}
  };
}

/** Each tested column by the letters and digits of its name, in lower case. */
const TESTED_COLUMNS = new Map([{{ js.tested_columns() }}]);
const KNOWN_COLUMNS = new Set({% if program.is_minimal %}TESTED_COLUMNS.values(){% else %}FEATURE_NAMES{% endif %});

/**
 * A misspelt key must not pass for a missing value.
 * @param {object} row
 */
function checkKeys(row) {
  if (typeof row !== "object" || Symbol.iterator in row) {
    throw new TypeError("a row is a plain object with a key per column");
  }
  const keys = Object.keys(row);
  for (const key of keys) {
    if (KNOWN_COLUMNS.has(key)) continue;
    const column = TESTED_COLUMNS.get(key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""));
    if (column !== undefined && !keys.includes(column)) {
      throw new TypeError(`the row has the key "${key}", but the model's column is "${column}"`);
    }
  }
{%- if program.features_are_unnamed %}
  if (keys.length > 0 && !keys.some(key => KNOWN_COLUMNS.has(key))) {
    throw new TypeError("the model's columns have no names, so their keys are column_1, column_2 and on");
  }
{%- endif %}
}
{%- if js.has_inherited_key() %}

/**
 * The value of a column whose name is a property of every object.
 * @param {object} row
 * @param {string} column
 * @returns {unknown}
 */
function own(row, column) {
  return Object.getOwnPropertyDescriptor(row, column)?.value;
}
{%- endif %}

const MISSING_WORDS = new Set([{{ self::strings(program.markers.words.as_slice()) }}]);
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;

/**
 * @param {unknown} value
 * @param {string} column
 * @param {string} expected
 */
function unreadable(value, column, expected) {
  const shown = typeof value === "string" ? `"${value}"` : String(value);
  return new TypeError(`expected ${expected} in column "${column}", but found ${shown}`);
}
{%- if js.reads_numbers() %}

const NUMBER_WORDS = new Map([
  ["false", 0], ["true", 1], ["inf", Infinity], ["infinity", Infinity], ["-inf", -Infinity], ["-infinity", -Infinity],
]);

/**
 * A number, or NaN if the value is missing.
 * @param {unknown} value
 * @param {string} column
 * @returns {number}
 */
function toNumber(value, column) {
  if (typeof value === "number") return {% if program.markers.numbers.is_empty() %}value{% else %}{{ js.is_plain_number("value") }} ? value : NaN{% endif %};
  if (value == null) return NaN;
  if (Array.isArray(value)) throw unreadable(JSON.stringify(value), column, "a number");
  const text = String(value).trim().toLowerCase();
  if (MISSING_WORDS.has(text)) return NaN;
  const number = DECIMAL.test(text) ? Number(text) : NUMBER_WORDS.get(text);
  if (number === undefined) throw unreadable(value, column, "a number");
  return toNumber(number, column);
}
{%- endif %}
{%- if js.reads(Reads::Date) %}

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:z|utc|([+-]\d\d):?(\d\d)?)?)?$/;

/**
 * Milliseconds since 1970. Text with no zone is in UTC.
 * @param {unknown} value
 * @param {string} column
 * @returns {number}
 */
function toDate(value, column) {
  if (value instanceof Date) return value.getTime();
  if (typeof value !== "string") return toNumber(value, column);
  const text = value.trim().toLowerCase();
  if (MISSING_WORDS.has(text)) return NaN;
  const [, day, time = "00:00", hours = "+00", minutes = "00"] = ISO_DATE.exec(text) ?? [];
  const milliseconds = day === undefined ? NaN : Date.parse(`${day}T${time}${hours}:${minutes}`);
  if (Number.isNaN(milliseconds)) throw unreadable(value, column, "a Date, or text such as 2024-01-31 09:30");
  return milliseconds;
}
{%- endif %}
{%- if js.reads(Reads::Time) %}

/**
 * Milliseconds since midnight.
 * @param {unknown} value
 * @param {string} column
 * @returns {number}
 */
function toTime(value, column) {
  if (typeof value !== "string") return toNumber(value, column);
  if (MISSING_WORDS.has(value.trim().toLowerCase())) return NaN;
  const [, hours, minutes, seconds = "0"] = /^(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?$/.exec(value.trim()) ?? [];
  if (hours === undefined) throw unreadable(value, column, "a time such as 09:30:00");
  return 3600000 * Number(hours) + 60000 * Number(minutes) + Number(`${seconds}e3`);
}
{%- endif %}
{%- if js.reads(Reads::Code) %}

/**
 * The label of a library's code for a category. The last label stands for every other code.
 * @param {unknown} value
 * @param {string} column
 * @param {readonly string[]} labels
 * @returns {string | null}
 */
function toCode(value, column, labels) {
  const other = labels.length - 1;
  const code = value === labels[other] ? other : toNumber(value, column);
  if (Number.isNaN(code)) return null;
  return labels[code >= 0 && code < other ? Math.trunc(code) : other];
}
{%- endif %}
{%- if js.reads(Reads::Category) %}

/**
 * Makes the function that finds the category which a value means. That gives null if the model knows none.
 * @param {string} column
 * @param {readonly string[]} labels
 * @param {[string | number, number][]} synonyms Words and numbers, each with the index of its category.
 * @returns {(value: unknown) => string | null}
 */
function categoryReader(column, labels, synonyms) {
  const exact = new Set(labels);
  const bySynonym = new Map(synonyms);
  const byLowerCase = new Map(labels.map(label => [label.trim().toLowerCase(), label]));
  return value => {
    if (typeof value === "string" && exact.has(value)) return value;
    if (value == null || Number.isNaN(value)) return null;
    if (typeof value === "object") throw unreadable(JSON.stringify(value), column, "a category");
    const text = String(value).trim();
    if (exact.has(text)) return text;
    const word = text.toLowerCase();
    const index = bySynonym.get(DECIMAL.test(word) ? Number(word) : word);
    if (index !== undefined) return labels[index];
    if (MISSING_WORDS.has(word)) return null;
    if (typeof value !== "string" && bySynonym.size === 0) throw unreadable(value, column, "a category's text");
    const near = byLowerCase.get(word) ?? null;
{%- if !program.merges_case %}
    if (near !== null && near.trim() !== text) throw unreadable(value, column, `the spelling "${near}"`);
{%- endif %}
    return near;
  };
}
{% for field in tested %}
{%- if field.reads == Reads::Category %}
const {{ field.reader }} = categoryReader({{ field.name }}, {{ field.prefix }}_LABELS, [{{ field.synonyms }}]);
{%- endif %}
{%- endfor %}
{%- endif %}
