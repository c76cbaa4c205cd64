{%- let tables = &program.tables -%}
/* On AVR the tables stay in flash. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define {{ up }}_FLASH PROGMEM
#define {{ up }}_READ(item) __extension__({ \
    __typeof__((__typeof__(item))0) copy; memcpy_P(&copy, &(item), sizeof copy); copy; })
#else
#define {{ up }}_FLASH
#define {{ up }}_READ(item) (item)
#endif
{%- if program.has_splits() %}

/* Nodes below this number are splits, and the rest are leaves. */
#define {{ up }}_SPLITS {{ tables.split_count }}u
#define {{ up }}_TESTED {{ tables.slots.len() }}u
{%- endif %}
{% for array in arrays %}
{{ array }}
{%- endfor %}

{{ private }}void {{ p }}_add_leaf(size_t leaf, double weight, {% if program.laplace %}double prior, {% endif %}double *sums) {
{%- if program.laplace %}
    double unit = weight / ({{ up }}_READ({{ p }}_leaf_rows[leaf]) + prior * {{ up }}_LABEL_COUNT);
{%- else %}
    double unit = weight / {{ up }}_READ({{ p }}_leaf_rows[leaf]);
{%- endif %}
    size_t end = {{ up }}_READ({{ p }}_first_count[leaf + 1]);
    for (size_t count = {{ up }}_READ({{ p }}_first_count[leaf]); count < end; count++) {
        sums[{{ up }}_READ({{ p }}_count_label[count])] += unit * {{ up }}_READ({{ p }}_count_rows[count]);
    }
{%- if program.laplace %}
    for (size_t label = 0; label < {{ up }}_LABEL_COUNT; label++) {
        sums[label] += unit * prior;
    }
{%- endif %}
}
{%- if program.has_splits() %}

/* The values that the tree tests{% if tables.tests_labels() %}, with a label as its index{% endif %}. */
{{ private }}void {{ p }}_tested(const {{ p }}_features *x, {{ c.number() }} *values) {
{%- for statement in c.gathering() %}
    {{ statement }}
{%- endfor %}
}

/* The branch that a split takes where its value is not missing. */
static inline size_t {{ p }}_branch(const {{ c.number() }} *values, size_t node) {
    size_t slot = {{ up }}_READ({{ p }}_slot[node]), first = {{ c.first_branch("node") }};
{%- if !tables.tests_labels() %}
    return first + (values[slot] > {{ up }}_READ({{ p }}_threshold[node]));
{%- else if !tables.tests_numbers() %}
    return first + (size_t)(long)values[slot];
{%- else %}
    int is_above = values[slot] > {{ up }}_READ({{ p }}_threshold[node]);
    return first + (size_t)(slot < {{ tables.numeric_slots }} ? is_above : (long)values[slot]);
{%- endif %}
}
{%- endif %}
{%- if program.follows_heaviest() %}

/* The leaf that `x` reaches. */
{{ private }}size_t {{ p }}_leaf(const {{ p }}_features *x) {
    {{ c.number() }} values[{{ up }}_TESTED];
    size_t node = 0;
    {{ p }}_tested(x, values);
    while (node < {{ up }}_SPLITS) {
        size_t taken = {{ p }}_is_missing(&values[{{ up }}_READ({{ p }}_slot[node])])
            ? (size_t){{ c.first_branch("node") }} + {{ up }}_READ({{ p }}_heaviest[node])
            : {{ p }}_branch(values, node);
        node = {{ up }}_READ({{ p }}_target[taken]);
    }
    return node - {{ up }}_SPLITS;
}
{%- else if program.has_splits() %}

/* Adds up the leaves that `values` reach from `node`. Only lighter branches recurse. */
{{ private }}void {{ p }}_blend(const {{ c.number() }} *values, size_t node, double weight, {% if program.laplace %}double prior, {% endif %}double *sums) {
    while (node < {{ up }}_SPLITS) {
        size_t taken;
        if ({{ p }}_is_missing(&values[{{ up }}_READ({{ p }}_slot[node])])) {
            size_t first = {{ c.first_branch("node") }}, end = {{ c.first_branch("node + 1") }};
            double rows = {{ up }}_READ({{ p }}_split_rows[node]);
            taken = first + {{ up }}_READ({{ p }}_heaviest[node]);
            for (size_t other = first; other < end; other++) {
                double share = {{ up }}_READ({{ p }}_branch_rows[other]) / rows;
                if (other != taken && share > 0) {
                    {{ p }}_blend(values, {{ up }}_READ({{ p }}_target[other]), weight * share, {% if program.laplace %}prior, {% endif %}sums);
                }
            }
            weight *= {{ up }}_READ({{ p }}_branch_rows[taken]) / rows;
        } else {
            taken = {{ p }}_branch(values, node);
        }
        node = {{ up }}_READ({{ p }}_target[taken]);
    }
    {{ p }}_add_leaf(node - {{ up }}_SPLITS, weight, {% if program.laplace %}prior, {% endif %}sums);
}
{%- endif %}

{{ public }}void {{ p }}_probabilities(const {{ p }}_features *x, double *out) {
{%- if program.blends && program.has_splits() %}
    {{ c.number() }} values[{{ up }}_TESTED];
    {{ p }}_tested(x, values);
{%- endif %}
    for (size_t label = 0; label < {{ up }}_LABEL_COUNT; label++) {
        out[label] = 0;
    }
{%- if !program.has_splits() %}
    (void)x;
    {{ p }}_add_leaf(0, 1, {% if program.laplace %}1, {% endif %}out);
{%- else if program.blends %}
    {{ p }}_blend(values, 0, 1, {% if program.laplace %}1, {% endif %}out);
{%- else %}
    {{ p }}_add_leaf({{ p }}_leaf(x), 1, {% if program.laplace %}1, {% endif %}out);
{%- endif %}
}
{%- if program.classify_blends() %}

/* The first label, unless a later one is clearly more probable. */
{{ private }}{{ p }}_label {{ p }}_most_probable(const {{ p }}_features *x) {
    size_t best = 0;
{%- if program.laplace %}
    double sums[{{ up }}_LABEL_COUNT] = {0};
    {{ c.number() }} values[{{ up }}_TESTED];
    {{ p }}_tested(x, values);
    {{ p }}_blend(values, 0, 1, 0, sums);
{%- else %}
    double sums[{{ up }}_LABEL_COUNT];
    {{ p }}_probabilities(x, sums);
{%- endif %}
    for (size_t label = 1; label < {{ up }}_LABEL_COUNT; label++) {
        if (sums[label] - sums[best] > 1e-6) {
            best = label;
        }
    }
    return ({{ p }}_label)best;
}
{%- endif %}
{%- if bodies.is_empty() %}

{{ public }}{{ p }}_label {{ p }}_classify(const {{ p }}_features *x) {
{%- if program.blends %}
    {{ c.number() }} values[{{ up }}_TESTED];
    size_t node = 0;
    {{ p }}_tested(x, values);
    while (node < {{ up }}_SPLITS) {
        if ({{ p }}_is_missing(&values[{{ up }}_READ({{ p }}_slot[node])])) {
            return {{ p }}_most_probable(x);
        }
        node = {{ up }}_READ({{ p }}_target[{{ p }}_branch(values, node)]);
    }
    return ({{ p }}_label){{ up }}_READ({{ p }}_leaf_label[node - {{ up }}_SPLITS]);
{%- else %}
    return ({{ p }}_label){{ up }}_READ({{ p }}_leaf_label[{{ p }}_leaf(x)]);
{%- endif %}
}
{%- endif %}
{%- if program.has_batch %}

{% include "c/batch.c" %}
{%- endif %}
{%- if let Some(rows) = program.self_test %}

{{ public }}size_t {{ p }}_self_test(void) {
    for (size_t row = 0; row < {{ rows.count }}u; row++) {
        {{ p }}_features x = {{ up }}_FEATURES_MISSING;
{%- if program.has_splits() %}
        const {{ c.number() }} *values = &{{ p }}_test_value[row * {{ up }}_TESTED];
{%- endif %}
{%- if tables.tests_labels() %}
        {{ c.number() }} value;
{%- endif %}
{%- for statement in c.scattering() %}
        {{ statement }}
{%- endfor %}
        if ((size_t){{ p }}_classify(&x) != {{ up }}_READ({{ p }}_test_label[row])) {
            return row + 1;
        }
    }
    return 0;
}
{%- endif %}
