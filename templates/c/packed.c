{%- let nominals = packed.category_counts.len() -%}
/* Where each tested field lies. */
static const uint{{ 8 * packed.offset_bytes }}_t {{ p }}_packed_offset[] {{ up }}_FLASH = {{ "{" }}{{ c.packed_offsets(packed) }}};
{%- if nominals > 0 %}
/* The first fields are enums, with these sizes and so many categories. */
static const uint8_t {{ p }}_packed_size[] {{ up }}_FLASH = {{ "{" }}{{ c.packed_sizes(packed) }}};
static const uint{{ 8 * packed.count_bytes }}_t {{ p }}_packed_categories[] {{ up }}_FLASH = {{ "{" }}{{ text::list(packed.category_counts.iter().map(usize::to_string), "") }}};
{%- endif %}
{%- let first_window = packed.slots.len() - packed.windows.len() %}
{%- if !packed.windows.is_empty() %}

{% include "c/packed_window.c" %}
{%- endif %}

/* A tested field as a whole number that rises as the field does, or 0 if it is missing. */
static inline uint32_t {{ p }}_packed_key(const {{ p }}_features *x, size_t slot) {
    const void *field = (const char *)x + {{ up }}_READ({{ p }}_packed_offset[slot]);
{%- if nominals > 0 %}
    {% if nominals < packed.slots.len() %}if (slot < {{ nominals }}) {% endif %}{
        const uint16_t one = 1;
        const int is_little_endian = *(const unsigned char *)&one;
        size_t size = {{ up }}_READ({{ p }}_packed_size[slot]);
        uint32_t category = 0;
        for (size_t left = size; left > 0; left--) {
            category = category << 8 | ((const unsigned char *)field)[is_little_endian ? left - 1 : size - left];
        }
        return category < {{ up }}_READ({{ p }}_packed_categories[slot]) ? category + 1 : 0;
    }
{%- endif %}
{%- if nominals == packed.slots.len() %}
{%- else if !program.number.is_float() %}
    return (uint32_t)*(const {{ c.number_type() }} *)field - (uint32_t){{ up }}_MISSING;
{%- else %}
{%- if c.number_type() == "double" %}
#if DBL_MANT_DIG == 53
    union { double value; uint64_t bits; } number = {*(const double *)field};
    uint32_t bits = (uint32_t)(number.bits >> 32) | ((uint32_t)number.bits != 0);
    uint32_t size = bits & 0x7fffffffu;
    if (size > 0x7ff00000u) return 0;
#else
{%- endif %}
    union { {{ c.number_type() }} value; uint32_t bits; } number = {*(const {{ c.number_type() }} *)field};
    uint32_t bits = number.bits, size = bits & 0x7fffffffu;
    if (size > 0x7f800000u) return 0;
{%- if c.number_type() == "double" %}
    /* The high half that a double of 64 bits would have. */
    if (size != 0) size = ((size >> 3) + 0x38000000u) | ((size & 7) != 0);
#endif
{%- endif %}
{%- if !packed.windows.is_empty() %}
    if (slot + 1 > {{ first_window }}) return {{ p }}_packed_window((const double *)field, slot);
{%- endif %}
    return bits >> 31 ? 0x80000000u - size : 0x80000000u + size;
{%- endif %}
}
{%- if let Some(exponent) = packed.value_exponent %}

/* A whole number times 2 to the power of {{ exponent }}, with no floating-point arithmetic. */
static inline double {{ p }}_packed_value(int32_t units) {
#if DBL_MANT_DIG == 53
    union { uint64_t bits; double value; } number = {0};
{%- if packed.long_offset != 0 %}
    int64_t all = units + INT64_C({{ packed.long_offset }});
    uint64_t size = all < 0 ? 0 - (uint64_t)all : (uint64_t)all;
    uint32_t high = all < 0 ? {{ 2048 + 1074 + exponent }} : {{ 1074 + exponent }};
    if (size == 0) return number.value;
    for (; size >> 52 == 0; size <<= 1) high--;
    number.bits = ((uint64_t)high << 52) + size;
{%- else %}
    uint32_t size = units < 0 ? 0 - (uint32_t)units : (uint32_t)units;
    uint32_t high = units < 0 ? {{ 2048 + 1053 + exponent }} : {{ 1053 + exponent }};
    if (size == 0) return number.value;
    for (; size >> 31 == 0; size <<= 1) high--;
    number.bits = (uint64_t)((high << 20) + (size >> 11)) << 32 | (uint32_t)(size << 21);
{%- endif %}
    return number.value;
#else
    return {% if packed.long_offset != 0 %}(units + INT64_C({{ packed.long_offset }})){% else %}units{% endif %} * {{ "{:?}"|format(libm::ldexp(1.0, **exponent)) }};
#endif
}
{%- endif %}
