{%- for (float, name) in c.nan_tests() %}
/* Looks at the bits, since -ffast-math removes every other test for NaN. */
static inline int {{ p }}_{{ name }}(const {{ float }} *value) {
{%- if float == "double" %}
#if DBL_MANT_DIG == 53
    union { double value; uint64_t bits; } number = {*value};
    return number.bits << 1 > 0xffe0000000000000u;
#else
{%- endif %}
    union { {{ float }} value; uint32_t bits; } number = {*value};
    return (uint32_t)(number.bits << 1) > 0xff000000u;
{%- if float == "double" %}
#endif
{%- endif %}
}
{% endfor %}
{%- for function in program.functions if !function.routine.is_public() %}
{%- if function.routine.is_cold() %}
#ifdef __GNUC__
__attribute__((cold))
#endif
{%- endif %}
{{ c.prototype(function) }};
{%- if loop.last %}
{% endif %}
{%- endfor %}
{%- for function in nested %}
{%- if loop.first && c.relies_on_nan() %}
/* A number that is not exact in binary is cast, since the x87 would keep it in more bits than its type. */
{%- endif %}
{{ function }}
{%- endfor %}
{%- if !arrays.is_empty() %}
/* On AVR the tables stay in flash. */
#ifdef __AVR__
#include <avr/pgmspace.h>
{%- if let Some(bytes) = c.bytes_past_avr_limit() %}
#if {{ bytes }} > {{ MOST_TABLE_BYTES_ON_AVR }}
#error "The tables need more than the first 64 KB of flash, which is all that this code can read. Use --minimal, or a smaller model."
#endif
{%- endif %}
#define {{ up }}_FLASH PROGMEM
#define {{ up }}_READ(item) __extension__({ \
    __typeof__((__typeof__(item))0) copy; memcpy_P(&copy, &(item), sizeof copy); copy; })
#else
#define {{ up }}_FLASH
#define {{ up }}_READ(item) (item)
#endif
{% endif %}
{%- for (constant, value) in program.constants if constant.public_doc().is_none() %}
#define {{ c.constant(**constant) }} {{ value }}u
{%- if loop.last %}
{% endif %}
{%- endfor %}
{%- if c.compares_with_infinity() %}
#ifdef __GNUC__
#define {{ up }}_ENDLESS __builtin_inff()
#else
#define {{ up }}_ENDLESS INFINITY
#endif
{% endif %}
{%- for array in arrays %}
{{ array }}
{%- if loop.last %}
{% endif %}
{%- endfor %}
{%- if let Some(packed) = program.packed %}
{% include "c/packed.c" %}
{% endif %}
{%- if program.has(Routine::HasMissing) %}
static inline void {{ p }}_prefetch(const {{ p }}_features *x) {
    (void)x;
#if defined(__GNUC__) && !defined(__AVR__)
    for (size_t byte = 0; byte < sizeof *x && byte < 256; byte += 64) __builtin_prefetch((const char *)x + byte);
#endif
}
{% endif %}
{%- if !c.vector_functions().is_empty() %}
{% include "c/vectors.c" %}
{% endif %}
{%- for function in others %}
{{ function }}
{%- endfor %}
{%- for function in c.vector_functions() %}
{{ up }}_WIDEST({{ c.routine(function.routine.clone()) }}, {{ c.parameters(function) }},
    {{ c.arguments(function) }})
{% endfor %}
{%- for enumeration in c.names.enums() if !program.is_minimal %}
{%- if loop.first %}
static inline int {{ p }}_same_text(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++, b++;
    }
    return *a == *b;
}
{% endif %}
{{ c.public() }}const char *{{ enumeration.name }}_name({{ enumeration.name }} value) {
    static const char *const names[] = {{ "{" }}{{ c.texts(enumeration) }}};
    return names[(size_t)value > {{ enumeration.members.len() }} ? {{ enumeration.members.len() }} : (size_t)value];
}

{{ c.public() }}int {{ enumeration.name }}_parse(const char *text, {{ enumeration.name }} *out) {
    for (size_t index = 0; index != {{ enumeration.members.len() }}; index++) {
        if ({{ p }}_same_text(text, {{ enumeration.name }}_name(({{ enumeration.name }})index))) {
            *out = ({{ enumeration.name }})index;
            return 1;
        }
    }
{%- for (alias, index) in enumeration.aliases %}
    if ({{ p }}_same_text(text, "{{ alias }}")) return *out = {{ enumeration.members[*index] }}, 1;
{%- endfor %}
{%- if enumeration.takes_any_name %}
    if (text[0] != '\0') {
        *out = {{ enumeration.members[enumeration.texts.len() - 1] }};
        return 1;
    }
{%- endif %}
    return 0;
}
{% endfor %}
