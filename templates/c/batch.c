{%- if let Some(batch) = program.batch -%}
static inline size_t {{ p }}_batch_step(const {{ c.number() }} *values, size_t at) {
    size_t slot = {{ up }}_READ({{ p }}_batch_slot[at]), next = {{ up }}_READ({{ p }}_batch_next[at]);
    return next + (values[slot] > {{ up }}_READ({{ p }}_batch_threshold[at]));
}

{% if program.is_integer() -%}
static inline int {{ p }}_has_gap(const {{ c.number() }} *values) {
    int found = 0;
    for (size_t slot = 0; slot < {{ up }}_TESTED; slot++) {
        found |= values[slot] == {{ c.missing }};
    }
    return found;
}
{%- else -%}
/* Whether a value is missing or infinite: only then does adding 1 to its exponent carry. */
static inline int {{ p }}_has_gap(const {{ c.number() }} *values) {
{%- if c.is_f64() %}
#if DBL_MANT_DIG == 53
    typedef uint64_t word;
    const word one = (word)1 << 52, sign = (word)1 << 63;
#else
{%- endif %}
    typedef uint32_t word;
    const word one = (word)1 << 23, sign = (word)1 << 31;
{%- if c.is_f64() %}
#endif
{%- endif %}
    word carries = 0;
    for (size_t slot = 0; slot < {{ up }}_TESTED; slot++) {
        union { {{ c.number() }} value; word bits; } number = {values[slot]};
        carries |= (number.bits & ~sign) + one;
    }
    return (carries & sign) != 0;
}
{%- endif %}

/* Rows go down the tree together, with no branch to mispredict. One with a gap goes alone. */
{{ public }}void {{ p }}_classify_batch(const {{ p }}_features *rows, size_t count, {{ p }}_label *labels) {
    enum { block = {{ batch.block }}, lanes = {{ batch.lanes }}, first_steps = {{ batch.first_steps }} };
    {{ c.number() }} values[block][{{ up }}_TESTED];
    size_t places[block], walking[block];
    while (count >= (size_t)lanes) {
        size_t size = count < (size_t)block ? count - count % lanes : (size_t)block, left = 0;
        for (size_t first = 0; first < size; first += lanes) {
            size_t at[lanes], ahead = first + 2 * lanes;
            for (size_t lane = 0; lane < lanes; lane++) {
                {{ p }}_tested(&rows[first + lane], values[first + lane]);
                at[lane] = 0;
            }
            for (size_t step = 0; step < first_steps; step++) {
#if defined(__GNUC__) && !defined(__AVR__)
                /* Later rows are fetched while these are walked. */
                if (ahead + lanes <= count && 128 * step + 64 < lanes * sizeof *rows) {
                    __builtin_prefetch((const char *)&rows[ahead] + 128 * step);
                    __builtin_prefetch((const char *)&rows[ahead] + 128 * step + 64);
                }
#else
                (void)ahead;
#endif
{%- for lane in 0..batch.lanes %}
                at[{{ lane }}] = {{ p }}_batch_step(values[first + {{ lane }}], at[{{ lane }}]);
{%- endfor %}
            }
            for (size_t lane = 0; lane < lanes; lane++) {
                size_t is_whole = !{{ p }}_has_gap(values[first + lane]), next = {{ up }}_READ({{ p }}_batch_next[at[lane]]);
                places[first + lane] = is_whole * at[lane];
                walking[left] = first + lane;
                left += is_whole & (next != at[lane]);
            }
        }
        while (left > 0) {
            size_t level = left;
            left = 0;
            for (size_t index = 0; index < level; index++) {
                size_t row = walking[index], at = {{ p }}_batch_step(values[row], {{ p }}_batch_step(values[row], places[row]));
                places[row] = at;
                walking[left] = row;
                left += (size_t){{ up }}_READ({{ p }}_batch_next[at]) != at;
            }
        }
        for (size_t row = 0; row < size; row++) {
            labels[row] = places[row] ? ({{ p }}_label){{ up }}_READ({{ p }}_batch_label[places[row]]) : {{ p }}_classify(&rows[row]);
        }
        rows += size, labels += size, count -= size;
    }
{%- else -%}
{{ public }}void {{ p }}_classify_batch(const {{ p }}_features *rows, size_t count, {{ p }}_label *labels) {
{%- endif %}
    for (size_t row = 0; row < count; row++) {
        labels[row] = {{ p }}_classify(&rows[row]);
    }
}
