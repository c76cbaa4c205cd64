#include <float.h>
#include <stddef.h>
#include <stdint.h>
{%- if program.needs_f64 %}

#if DBL_MANT_DIG < 53
#error "This model decides differently where double has 32 bits. {% if program.was_learned %}Train it with --number i32, or with --number f32 to learn from rounded data.{% else %}Use 64-bit doubles: avr-gcc has -mdouble=64 from version 10.{% endif %}"
#endif
{%- endif %}
{%- if c.relies_on_nan() %}

/* These flags let the compiler drop a NaN, even in your own code, and a missing number is NaN. */
#if __FINITE_MATH_ONLY__ + 0{% if !c.needs_unusual_floats() %} && (__GNUC__ >= 13 || __clang_major__ + 0 >= 17 || defined(__apple_build_version__)){% endif %}
#error "Add -fno-finite-math-only after -ffast-math or -Ofast{% if program.was_learned %}, or train with --number i32{% endif %}."
#elif __clang_major__ + 0 >= 18 && !defined(__apple_build_version__)
#pragma clang diagnostic push
#pragma clang diagnostic error "-Wnan-infinity-disabled"
typedef char {{ p }}_needs_nan[sizeof __builtin_isnan(0.0)]; /* Drop -fno-honor-nans{% if program.was_learned %}, or train with --number i32{% endif %}. */
#pragma clang diagnostic pop
#endif
{%- endif %}
{%- if program.decides_by_f64 %}

/* If this fails, add -fno-single-precision-constant{% if program.was_learned %}, or train with --number f32{% endif %}. */
typedef char {{ p }}_needs_fno_single_precision_constant[sizeof 0.1 == sizeof(double) ? 1 : -1];
{%- endif %}
{%- for (constant, value) in program.constants if constant.public_doc().is_some() %}
{%- if loop.first %}
{% endif %}
#define {{ c.constant(**constant) }} {{ value }}
{%- endfor %}
{%- if !program.is_minimal || program.has_numbers() || !program.arrays.is_empty() %}

/* The value of a number that is missing{% if program.number.is_float() %}: any NaN will do{% endif %}. */
{%- if program.number.is_float() %}
#ifdef __GNUC__
#define {{ up }}_MISSING __builtin_nan{% if c.number_type() == "float" %}f{% endif %}("")
#elif defined(_MSC_VER)
#include <math.h>
#define {{ up }}_MISSING (INFINITY * 0.0f) /* Its NAN is no constant, so no table could hold it. */
#else
#include <math.h>
#define {{ up }}_MISSING NAN
#endif
{%- else %}
#define {{ up }}_MISSING (-{{ program.number.largest() }} - 1)
{%- endif %}
{%- endif %}
{%- for enumeration in c.names.enums() %}

/* {{ enumeration.doc }} */
typedef enum {
    {{ c.members(enumeration) }}
} {{ enumeration.name }};
{%- endfor %}

/* What the model decides on. */
typedef struct {
{%- for field in c.names.fields %}
    {% if let Some(enumeration) = field.categories %}{{ enumeration.name }}{% else %}{{ c.number_type() }}{% endif %} {{ field.name }};
    {%- if field.needs_doc %} /* {{ field.doc }} */{% endif %}
{%- endfor %}
} {{ p }}_features;
{%- if !program.is_minimal %}

/* An initialiser with every feature missing, to fill in. */
#define {{ up }}_FEATURES_MISSING {{ "{" }}{{ c.all_missing() }}}

/* An initialiser with the table's name for each feature, in field order. */
#define {{ up }}_FEATURE_NAMES {{ "{" }}{{ c.feature_names() }}}
{%- endif %}
{%- if !defines %}

#ifdef __cplusplus
extern "C" {
#endif
{%- endif %}
{%- for function in program.functions if function.routine.is_public() %}

{{ c.doc(function) }}
{{ c.prototype(function) }};
{%- endfor %}
{%- for enumeration in c.names.enums() if !program.is_minimal %}
{%- if loop.first %}

/* To and from the table's spelling. Parsing returns 1, or 0 for text that is none of the values.
{%- if program.takes_any_names() %}
 * Where the last value stands for all others, only empty text gives 0.
{%- endif %} */
{%- endif %}
{{ c.public() }}const char *{{ enumeration.name }}_name({{ enumeration.name }} value);
{{ c.public() }}int {{ enumeration.name }}_parse(const char *text, {{ enumeration.name }} *out);
{%- endfor %}
{%- if !defines %}

#ifdef __cplusplus
}
#endif
{% endif %}
