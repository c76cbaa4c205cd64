{%- let p = subject.name.as_str() %}{% let up = p.to_ascii_uppercase() -%}
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rule.h"

enum { CHUNK = 1000 };

static void next(double *value) {
    if (fread(value, sizeof *value, 1, stdin) != 1) exit(1);
}

static size_t next_count(void) {
    double count;
    next(&count);
    return (size_t)count;
}

int main(void) {
    static size_t tested[{{ up }}_FEATURE_COUNT];
    static double row[{{ up }}_FEATURE_COUNT], shares[{{ up }}_LABEL_COUNT];
    static {{ p }}_features rows[CHUNK];
    static {{ p }}_label labels[CHUNK];
    size_t left = next_count(), width = next_count();
    for (size_t slot = 0; slot < width; slot++) tested[slot] = next_count();
    while (left > 0) {
        size_t size = left < (size_t)CHUNK ? left : (size_t)CHUNK;
        for (size_t at = 0; at < size; at++) {
            for (size_t slot = 0; slot < width; slot++) next(&row[tested[slot]]);
            {{ p }}_features_from_row(&rows[at], row);
            if (!{{ p }}_label_parse({{ p }}_label_name({{ p }}_classify(&rows[at])), &labels[at])) return 1;
        }
        left -= size;
{%- if subject.has_batch %}
        memset(labels, 0, sizeof labels);
        {{ p }}_classify_batch(rows, size, labels);
{%- endif %}
        for (size_t at = 0; at < size; at++) {
            printf("%d %d |", (int){{ p }}_classify(&rows[at]), (int)labels[at]);
            {{ p }}_probabilities(&rows[at], shares);
            for (size_t label = 0; label < {{ up }}_LABEL_COUNT; label++) printf(" %.17g", shares[label]);
            printf("\n");
        }
    }
    printf("%ld\n", {% if subject.has_self_test %}(long){{ p }}_self_test(){% else %}0L{% endif %});
    return 0;
}
