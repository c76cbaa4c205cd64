{{ text::header(program, "//") -}}
/// <reference lib="es2020" />

/**
 * A row, by the table's own names for its columns. Other keys are passed over.
 * A value that is left out, null, NaN or empty is missing, and so is a category that the model does not know.
{%- if program.takes_any_names() %}
 * But where a feature's last category stands for all others, an unknown one counts as that.
{%- endif %}
 * @typedef {{ "{{" }}
{%- for feature in 0..program.fields.len() %}
 *   {{ js.property_type(*feature) }},
{%- endfor %}
 * }} Features
 */
{%- if let Some(enumeration) = js.names.label %}

/** {{ self::jsdoc(enumeration.doc.as_str()) }} */
export const LABELS = /** @type {const} */ ([{{ self::strings(enumeration.texts) }}]);
/** @typedef {typeof LABELS[number]} Label */
{%- endif %}
{%- for field in js.names.fields %}
{%- if let Some(enumeration) = field.categories %}
{%- let prefix = js.prefixes[loop.index0].as_str() %}

/** {{ self::jsdoc(enumeration.doc.as_str()) }} */
export const {{ prefix }}_CATEGORIES = /** @type {const} */ ([{{ self::strings(enumeration.texts) }}]);
{%- if program.slots.contains(loop.index0) %}
/** @type {Map<unknown, number>} */
const {{ prefix }}_INDEX = new Map({{ prefix }}_CATEGORIES.map((category, at) => [category, at]));
{%- endif %}
{%- endif %}
{%- endfor %}
{%- for (constant, value) in program.constants %}
{%- if loop.first %}
{% endif %}
{% if constant.public_doc().is_some() %}export {% endif %}const {{ js.constant(**constant) }} = {{ value }};
{%- endfor %}
{%- if !program.is_minimal %}
export const FEATURE_NAMES = [{{ self::strings(program.feature_names().as_slice()) }}];
{%- endif %}
{% for function in functions %}
{{ function }}
{%- endfor %}
{{ js.read_function() }}
{%- for array in program.arrays %}
{{ js.table(array) }}
{%- endfor %}
