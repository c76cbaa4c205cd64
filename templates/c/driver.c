{%- let p = c.p %}{% let up = c.up.as_str() -%}
{%- decl decide %}{% if program.predicts_value() %}{% let decide = "predict" %}{% else %}{% let decide = "classify" %}{% endif -%}
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "rule.h"

enum { CHUNK = 1000, WIDTH = {{ program.fields.len() }} };

static void next(double *value) {
    if (fread(value, sizeof *value, 1, stdin) != 1) exit(1);
}

static size_t next_count(void) {
    double count;
    next(&count);
    return (size_t)count;
}

static void load({{ p }}_features *x, const double *row) {
{%- if program.is_minimal %}
{%- for field in c.names.fields %}
    x->{{ field.name }} = ({% if let Some(enumeration) = field.categories %}{{ enumeration.name }})(long{% else %}{{ c.number_type() }}{% endif %})row[{{ loop.index0 }}];
{%- endfor %}
{%- else %}
    {{ p }}_features_from_row(x, row);
{%- endif %}
}

int main(void) {
    static size_t tested[WIDTH];
    static double row[WIDTH], numbers[{{ program.class.category_count() + 1 }}{% if program.has(Routine::Scores) %} + {{ up }}_SCORE_COUNT{% endif %}];
    static {{ p }}_features rows[CHUNK];
    static {% if program.predicts_value() %}double{% else %}{{ p }}_label{% endif %} answers[CHUNK];
{%- if program.has(Routine::ShapValues) %}
    static double shap[{{ up }}_SHAP_COUNT];
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
    static double all_shares[(size_t)CHUNK * {{ up }}_LABEL_COUNT];
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
    static double all_shap[(size_t)CHUNK * {{ up }}_SHAP_COUNT];
{%- endif %}
    size_t left = next_count(), width = next_count();
    for (size_t slot = 0; slot < width; slot++) tested[slot] = next_count();
    (void)numbers;
    while (left > 0) {
        size_t size = left < (size_t)CHUNK ? left : (size_t)CHUNK;
        for (size_t at = 0; at < size; at++) {
            for (size_t slot = 0; slot < width; slot++) next(&row[tested[slot]]);
            load(&rows[at], row);
{%- if program.has_batch() %}
{%- else if program.is_minimal || program.predicts_value() %}
            answers[at] = {{ p }}_{{ decide }}(&rows[at]);
{%- else %}
            if (!{{ p }}_label_parse({{ p }}_label_name({{ p }}_classify(&rows[at])), &answers[at])) return 1;
{%- endif %}
        }
        left -= size;
{%- if program.has_batch() %}
        {{ p }}_{{ decide }}_batch(rows, size, answers);
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
        {{ p }}_probabilities_batch(rows, size, all_shares);
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
        {{ p }}_shap_values_batch(rows, size, all_shap);
{%- endif %}
        for (size_t at = 0; at < size; at++) {
            printf("%.17g %.17g", (double)+{{ p }}_{{ decide }}(&rows[at]), (double)answers[at]);
{%- if program.has(Routine::Probabilities) %}
            {{ p }}_probabilities(&rows[at], numbers);
            for (size_t label = 0; label < {{ up }}_LABEL_COUNT; label++) printf(" %.17g", numbers[label]);
{%- endif %}
{%- if program.has(Routine::Scores) %}
            {{ p }}_scores(&rows[at], numbers);
            for (size_t score = 0; score < {{ up }}_SCORE_COUNT; score++) printf(" %.17g", numbers[score]);
{%- endif %}
{%- if program.has(Routine::ShapValues) %}
            {{ p }}_shap_values(&rows[at], shap);
            for (size_t item = 0; item < {{ up }}_SHAP_COUNT; item++) printf(" %.17g", shap[item]);
{%- endif %}
{%- if program.has(Routine::ProbabilitiesBatch) %}
            for (size_t item = 0; item < {{ up }}_LABEL_COUNT; item++) printf(" %.17g", all_shares[at * {{ up }}_LABEL_COUNT + item]);
{%- endif %}
{%- if program.has(Routine::ShapValuesBatch) %}
            for (size_t item = 0; item < {{ up }}_SHAP_COUNT; item++) printf(" %.17g", all_shap[at * {{ up }}_SHAP_COUNT + item]);
{%- endif %}
{%- if program.explains() %}
            printf("\t%s", {{ p }}_explain(&rows[at]));
{%- endif %}
            printf("\n");
        }
    }
    printf("%ld\n", {% if program.has(Routine::SelfTest) %}(long){{ p }}_self_test(){% else %}0L{% endif %});
    return 0;
}
