{%- if program.has_splits() -%}
{%- if program.is_integer() -%}
static inline int {{ p }}_is_missing(const {{ c.number() }} *value) {
    return *value == {{ c.missing }};
}
{%- else -%}
{%- let bits_of = c.number() %}{% let test = "is_missing" %}{% include "c/is_nan.c" %}
{%- endif %}

{% endif -%}
{%- if program.classify_blends() -%}
#ifdef __GNUC__
__attribute__((cold))
#endif
{{ private }}{{ p }}_label {{ p }}_most_probable(const {{ p }}_features *x);
{% endif -%}
{%- for function in 1..bodies.len() -%}
{{ private }}{{ p }}_label {{ p }}_subtree_{{ function }}(const {{ p }}_features *x);
{% endfor -%}
{%- if program.classify_blends() || bodies.len() > 1 %}
{% endif -%}
{%- for body in bodies -%}
{%- if loop.first -%}
{{ public }}{{ p }}_label {{ p }}_classify(const {{ p }}_features *x) {
{%- if !c.classify_reads_features() %}
    (void)x;
{%- endif %}
{%- else -%}
{{ private }}{{ p }}_label {{ p }}_subtree_{{ loop.index0 }}(const {{ p }}_features *x) {
{%- endif %}
{{ body }}
}

{% endfor -%}
{% include "c/walk.c" %}

{% include "c/conversions.c" %}
