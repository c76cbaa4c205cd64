/* Looks at the bits, since -ffast-math removes every other test for NaN. */
static inline int {{ p }}_{{ test }}(const {{ bits_of }} *value) {
{%- if bits_of == "double" %}
#if DBL_MANT_DIG == 53
    union { double value; uint64_t bits; } number = {*value};
    return number.bits << 1 > 0xffe0000000000000u;
#else
    union { double value; uint32_t bits; } number = {*value};
    return (uint32_t)(number.bits << 1) > 0xff000000u;
#endif
{%- else %}
    union { float value; uint32_t bits; } number = {*value};
    return (uint32_t)(number.bits << 1) > 0xff000000u;
{%- endif %}
}
