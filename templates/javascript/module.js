{{ text::header(program, "//") -}}
/// <reference lib="es2020" />

/**
 * What the model decides on. A field that is left out, null or NaN is missing, and so is an unknown label.
 * @typedef {object} Features
{%- for field in js.names.fields %}
 * @property {{ "{" }}{% if field.labels.is_some() %}typeof {{ js.prefixes[loop.index0] }}_LABELS[number]{% else %}number{% endif %} | null} [{{ field.name }}]
{%- if field.needs_doc %} {{ self::jsdoc(field.doc.as_str()) }}{% endif %}
{%- endfor %}
 */
{%- if let Some(labels) = js.names.label %}

/** {{ self::jsdoc(labels.doc.as_str()) }} */
export const LABELS = /** @type {const} */ ([{{ self::strings(labels.texts) }}]);
/** @typedef {typeof LABELS[number]} Label */
{%- endif %}
{%- for field in js.names.fields %}
{%- if let Some(labels) = field.labels %}
{%- let prefix = js.prefixes[loop.index0].as_str() %}

/** {{ self::jsdoc(labels.doc.as_str()) }} */
export const {{ prefix }}_LABELS = /** @type {const} */ ([{{ self::strings(labels.texts) }}]);
{%- if program.slots.contains(loop.index0) %}
const {{ prefix }}_INDEX = new Map({{ prefix }}_LABELS.map((label, at) => [String(label), at]));
{%- endif %}
{%- endif %}
{%- endfor %}
{%- for (constant, value) in program.constants %}
{%- if loop.first %}
{% endif %}
{% if constant.public_doc().is_some() %}export {% endif %}const {{ js.constant(**constant) }} = {{ value }};
{%- endfor %}
{%- if !program.is_minimal %}
export const FEATURE_NAMES = [{{ literals::strings(program.feature_names(), "", literals::javascript_string) }}];
{%- endif %}
{% for function in functions %}
{{ function }}
{%- endfor %}
{%- if program.has_nominals() %}
/**
 * The label as text if the model lists it, or else `other`. Null if it is missing.
 * @param {Map<string, number>} labels
 * @param {unknown} label
 * @param {string | null} [other]
 */
function known(labels, label, other = null) {
  if (label == null || Number.isNaN(label)) return null;
  return labels.has(String(label)) ? String(label) : other;
}
{% endif %}
{%- if program.indexes_labels() %}
/**
 * The index of such a label, or NaN.
 * @param {Map<string, number>} labels
 * @param {unknown} label
 * @param {string | null} [other]
 */
function indexOf(labels, label, other = null) {
  const text = known(labels, label, other);
  return text === null ? NaN : (labels.get(text) ?? NaN);
}
{% endif %}
{%- for array in program.arrays %}
{{ js.table(array) }}
{%- endfor %}
