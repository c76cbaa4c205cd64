{%- let is_nan = c.row_test() -%}
{%- if c.needs_own_row_test() -%}
{%- let bits_of = "double" %}{% let test = is_nan %}{% include "c/is_nan.c" %}

{% endif -%}
{%- if program.has_nominals() -%}
/* The value if it is the index of one of `count` labels, else `count`. */
{{ private }}long {{ p }}_index(const double *value, long count) {
    if ({{ p }}_{{ is_nan }}(value) || *value < 0 || *value >= (double)count) {
        return count;
    }
    return (double)(long)*value < *value ? count : (long)*value;
}

{% endif -%}
{%- if program.is_integer() && program.has_numbers() -%}
/* The nearest integer to the scaled value, saturating short of {{ c.missing }}. */
{{ private }}{{ c.number() }} {{ p }}_rounded(const double *value, double scale) {
    /* volatile, so that the product is rounded to a double on every processor. */
    volatile double size = (*value < 0 ? -*value : *value) * scale;
    {{ c.number() }} nearest = {{ c.largest_integer() }};
    if ({{ p }}_{{ is_nan }}(value)) {
        return {{ c.missing }};
    }
    if (size < {{ c.largest_integer() }}.0) {
        nearest = ({{ c.number() }})size;
        nearest = ({{ c.number() }})(nearest + (size >= nearest + 0.5));
    }
    return ({{ c.number() }})(*value < 0 ? -nearest : nearest);
}

{% endif -%}
{{ public }}void {{ p }}_features_from_row({{ p }}_features *out, const double *row) {
{%- for statement in c.row_conversions() %}
    {{ statement }}
{%- endfor %}
}

{{ private }}int {{ p }}_same_text(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++, b++;
    }
    return *a == *b;
}
{%- for labels in c.all_enums() %}

{{ public }}const char *{{ labels.name }}_name({{ labels.name }} value) {
    static const char *const names[] = {{ "{" }}{{ labels.texts }}};
    return names[(size_t)value > {{ labels.members.len() }} ? {{ labels.members.len() }} : (size_t)value];
}

{{ public }}int {{ labels.name }}_parse(const char *text, {{ labels.name }} *out) {
    for (size_t index = 0; index != {{ labels.members.len() }}; index++) {
        if ({{ p }}_same_text(text, {{ labels.name }}_name(({{ labels.name }})index))) {
            *out = ({{ labels.name }})index;
            return 1;
        }
    }
    return 0;
}
{%- endfor %}
