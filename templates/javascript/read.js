/**
 * The values that the model tests, each in its plain form. A row that has them so is not copied.
 * @param {Features} row
 * @returns {Inputs}
 */
function read(row) {
  const isPlain =
{%- for field in tested %}
    {% if field.reads.is_category() %}{{ field.prefix }}_INDEX.has({{ field.in_row }}){% else %}{{ js.is_plain_number(field.in_row.as_str()) }}{% if field.reads == Reads::Date %} && {{ field.in_row }} > 2.2e9{% endif %}{% endif %}{% if loop.last %};{% else %} &&{% endif %}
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
{%- if program.spaces_are_underscores %}
  if (!isComplete && !(Symbol.iterator in row || row instanceof Promise)) {
    // LightGBM writes an underscore for each space in a name.
    const renamed = Object.entries(row).map(([key, value]) => [key.replace(/ /g, "_"), value]);
    row = Object.assign(Object.fromEntries(renamed), row);
  }
{%- endif %}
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
  if (typeof row !== "object" || Symbol.iterator in row || row instanceof Promise) {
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
{%- if program.features_are_unnamed || !program.is_minimal %}
  if (keys.length > 0 && !keys.some(key => KNOWN_COLUMNS.has(key))) {
    throw new TypeError(`the row has none of the model's columns, such as "${Array.from(KNOWN_COLUMNS)[0]}"`);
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
  ["false", 0], ["f", 0], ["true", 1], ["t", 1],
  ["inf", Infinity], ["infinity", Infinity], ["-inf", -Infinity], ["-infinity", -Infinity],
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
  if (value == null || typeof value === "number") {
    const number = toNumber(value, column);
    // It would be an odd moment in January 1970, so it is seconds or digits such as 20240131.
    const isOdd = Number.isInteger(number) && number > 1e7 && number < 2.2e9 && number % 60000 !== 0;
    if (isOdd) throw unreadable(value, column, "milliseconds since 1970");
    return number;
  }
  const text = String(value).trim().toLowerCase();
  if (MISSING_WORDS.has(text)) return NaN;
  const [, day, time = "00:00", hours = "+00", minutes = "00"] = ISO_DATE.exec(text) ?? [];
  const milliseconds = day === undefined ? NaN : Date.parse(`${day}T${time}${hours}:${minutes}`);
  const isReal = !Number.isNaN(milliseconds) && new Date(day).toISOString().startsWith(day);
  if (!isReal) throw unreadable(value, column, "a Date, or text such as 2024-01-31 09:30");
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
 * The category that a library's code stands for. The last category stands for every other code.
 * @param {unknown} value
 * @param {string} column
 * @param {readonly string[]} categories
 * @returns {string | null}
 */
function toCode(value, column, categories) {
  const other = categories.length - 1;
  const code = value === categories[other] ? other : toNumber(value, column);
  if (Number.isNaN(code)) return null;
  return categories[code >= 0 && code < other ? Math.trunc(code) : other];
}
{%- endif %}
{%- if js.reads(Reads::Category) %}

/**
 * Makes the function that finds the category which a value means. That gives null if the model knows none.
 * @param {string} column
 * @param {readonly string[]} categories
 * @param {[string | number, number][]} synonyms Words and numbers, each with the index of its category.
 * @returns {(value: unknown) => string | null}
 */
function categoryReader(column, categories, synonyms) {
  const exact = new Set(categories);
  const bySynonym = new Map(synonyms);
  const byLowerCase = new Map(categories.map(category => [category.trim().toLowerCase(), category]));
  return value => {
    if (typeof value === "string" && exact.has(value)) return value;
    if (value == null || Number.isNaN(value)) return null;
    if (typeof value === "object") throw unreadable(JSON.stringify(value), column, "a category");
    const text = String(value).trim();
    if (exact.has(text)) return text;
    const word = text.toLowerCase();
    const index = bySynonym.get(DECIMAL.test(word) ? Number(word) : word);
    if (index !== undefined) return categories[index];
    if (MISSING_WORDS.has(word)) return null;
    if (typeof value !== "string" && bySynonym.size === 0) throw unreadable(value, column, "a category's text");
    const near = byLowerCase.get(word) ?? null;
{%- if !program.merges_case %}
    if (near !== null && near.trim() !== text) throw unreadable(value, column, `the spelling "${near}"`);
{%- endif %}
    return near;
  };
}
{%- if js.reads_any_names() %}

/**
 * The same where the last category stands for every value that the model does not list.
 * @param {string} column
 * @param {readonly string[]} categories
 * @param {[string | number, number][]} synonyms
 * @returns {(value: unknown) => string | null}
 */
function openCategoryReader(column, categories, synonyms) {
  const listed = categoryReader(column, categories.slice(0, -1), synonyms);
  const isMissing = (/** @type {unknown} */ value) => MISSING_WORDS.has(String(value ?? "").trim().toLowerCase());
  return value => listed(value) ?? (isMissing(value) ? null : categories[categories.length - 1]);
}
{%- endif %}
{% for field in tested %}
{%- if field.reads == Reads::Category %}
const {{ field.reader }} = {% if field.takes_any_name %}openCategoryReader{% else %}categoryReader{% endif %}({{ field.name }}, {{ field.prefix }}_CATEGORIES, [{{ field.synonyms }}]);
{%- endif %}
{%- endfor %}
{%- endif %}
