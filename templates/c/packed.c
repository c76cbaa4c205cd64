{%- let nominals = packed.category_counts.len() -%}
/* Where each tested field lies. */
static const uint{{ 8 * packed.offset_bytes }}_t {{ p }}_packed_offset[] {{ up }}_FLASH = {{ "{" }}{{ c.packed_offsets(packed) }}};
{%- if nominals > 0 %}
/* The first fields are enums, with these sizes and so many categories. */
static const uint8_t {{ p }}_packed_size[] {{ up }}_FLASH = {{ "{" }}{{ c.packed_sizes(packed) }}};
static const uint{{ 8 * packed.count_bytes }}_t {{ p }}_packed_categories[] {{ up }}_FLASH = {{ "{" }}{{ text::list(packed.category_counts.iter().map(usize::to_string), "") }}};
{%- endif %}
{%- if packed.window_count > 0 %}

/* The bits of a tested field, as a double of 64 bits has them. */
static inline uint64_t {{ p }}_packed_double(const {{ p }}_features *x, size_t slot) {
    const void *field = (const char *)x + {{ up }}_READ({{ p }}_packed_offset[slot]);
#if DBL_MANT_DIG == 53
    union { double value; uint64_t bits; } number = {*(const double *)field};
    return number.bits;
#else
    union { double value; uint32_t bits; } number = {*(const double *)field};
    uint64_t sign = (uint64_t)(number.bits >> 31) << 63;
    return number.bits << 1 == 0 ? sign : sign + ((uint64_t)(number.bits << 1) << 28) + (UINT64_C(0x38) << 56);
#endif
}
{%- endif %}

/* A tested field in 32 bits. A category or an integer counts from 1, with 0 for missing. A double gives its high half,
 * with the last bit set if any are lost. */
static inline uint32_t {{ p }}_packed_field(const {{ p }}_features *x, size_t slot) {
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
{%- else if c.number_type() == "double" %}
#if DBL_MANT_DIG == 53
    union { double value; uint64_t bits; } number = {*(const double *)field};
    return (uint32_t)(number.bits >> 32) | ((uint32_t)number.bits != 0);
#else
    union { double value; uint32_t bits; } number = {*(const double *)field};
    uint32_t size = number.bits & 0x7fffffffu;
    if (size > 0x7f800000u) return 0x7fffffffu;
    return size == 0 ? 0 : (number.bits - size) | ((size >> 3) + 0x38000000u) | ((size & 7) != 0);
#endif
{%- else %}
    union { float value; uint32_t bits; } number = {*(const float *)field};
    return number.bits;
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
