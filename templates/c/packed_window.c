/* The key of a number in a slot that counts small steps, since its thresholds differ only in their later digits. */
static inline uint32_t {{ p }}_packed_window(const double *field, size_t slot) {
#if DBL_MANT_DIG == 53
    union { double value; uint64_t bits; } number = {*field};
    uint64_t size = number.bits << 1 >> 1;
#else
    union { double value; uint32_t bits; } number = {*field};
    uint64_t size = number.bits << 1 == 0 ? 0 : ((uint64_t)(number.bits << 1) << 28) + (UINT64_C(0x38) << 56);
#endif
    uint64_t key = (UINT64_C(1) << 63) + (number.bits >> (8 * sizeof number.bits - 1) ? 0 - size : size), steps = 0;
{%- for window in packed.windows %}
    if (slot == {{ first_window + loop.index0 }} && key > UINT64_C({{ "{:#x}"|format(window.start) }})) {
        steps = ((key - UINT64_C({{ "{:#x}"|format(window.start + 1) }})) >> {{ window.shift }}) + 1;
    }
{%- endfor %}
    if (steps > {{ crate::lower::PackedWindow::STEPS }}) steps = {{ crate::lower::PackedWindow::STEPS }};
    return {{ "{:#x}"|format(crate::lower::PackedWindow::FIRST_KEY) }}u + (uint32_t)steps * {{ crate::lower::PackedWindow::KEY_STEP }}u;
}
