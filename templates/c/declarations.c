#include <float.h>
#include <stddef.h>
#include <stdint.h>
{%- if program.needs_f64 %}

#if DBL_MANT_DIG < 53
#error "This tree decides differently where double has 32 bits. Generate it with --number i32, or with --number f32 to learn from rounded data."
#endif
{%- endif %}

#define {{ up }}_FEATURE_COUNT {{ program.fields.len() }}
#define {{ up }}_LABEL_COUNT {{ c.label.members.len() }}

/* The value of a number that is missing{% if !program.is_integer() %}: any NaN will do{% endif %}. */
{%- if program.is_integer() %}
#define {{ c.missing }} (-{{ c.largest_integer() }} - 1)
{%- else %}
#ifdef __GNUC__
#define {{ c.missing }} __builtin_nan{% if !c.is_f64() %}f{% endif %}("")
#else
#include <math.h>
#define {{ c.missing }} NAN
#endif
{%- endif %}
{%- for labels in c.all_enums() %}

/* The labels of `{{ labels.column }}`. */
typedef enum {
{%- for member in labels.members %}
    {{ member }}{% if !loop.last || !labels.missing.is_empty() %},{% endif %}
{%- endfor %}
{%- if !labels.missing.is_empty() %}
    {{ labels.missing }}
{%- endif %}
} {{ labels.name }};
{%- endfor %}

/* What the tree decides on. */
typedef struct {
{%- for declaration in c.field_declarations() %}
    {{ declaration }}
{%- endfor %}
} {{ p }}_features;

/* An initialiser with every feature missing, to fill in. */
#define {{ up }}_FEATURES_MISSING {{ "{" }}{{ c.all_missing() }}}
{%- if !defines %}

#ifdef __cplusplus
extern "C" {
#endif
{%- endif %}

/* Predicts `{{ c.class_name() }}`.
 * {{ program.missing_rule() }} */
{{ public }}{{ p }}_label {{ p }}_classify(const {{ p }}_features *x);

/* Writes the probability of each of the {{ up }}_LABEL_COUNT labels to `out`. */
{{ public }}void {{ p }}_probabilities(const {{ p }}_features *x, double *out);

/* From values in field order: a number in the table's units, a label's index, or NaN. */
{{ public }}void {{ p }}_features_from_row({{ p }}_features *out, const double *row);
{%- if program.has_batch %}

/* Sets each of `count` labels to what {{ p }}_classify gives for its row, but faster. */
{{ public }}void {{ p }}_classify_batch(const {{ p }}_features *rows, size_t count, {{ p }}_label *labels);
{%- endif %}
{%- if program.self_test.is_some() %}

/* Checks {{ p }}_classify against the model's answers: 0, or the first row that differs, from 1. */
{{ public }}size_t {{ p }}_self_test(void);
{%- endif %}

/* To and from the table's spelling. Parsing returns 1, or 0 for text that is no label. */
{%- for labels in c.all_enums() %}
{{ public }}const char *{{ labels.name }}_name({{ labels.name }} value);
{{ public }}int {{ labels.name }}_parse(const char *text, {{ labels.name }} *out);
{%- endfor %}
{%- if !defines %}

#ifdef __cplusplus
}
#endif
{%- endif %}
