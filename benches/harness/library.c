/* Our C behind the calls that the benchmark times. The rule is compiled apart, so that it is not inlined. */
#include <stdlib.h>

#include "rule.h"

static rule_features *features;
static rule_label *labels;
static size_t count;

void load(const double *rows, size_t row_count) {
    count = row_count;
    features = malloc(count * sizeof *features);
    labels = malloc(count * sizeof *labels);
    for (size_t row = 0; row < count; row++) rule_features_from_row(&features[row], &rows[row * RULE_FEATURE_COUNT]);
}

void one(int32_t *answers) {
    for (size_t row = 0; row < count; row++) answers[row] = rule_classify(&features[row]);
}

void batch(int32_t *answers) {
    rule_classify_batch(features, count, labels);
    for (size_t row = 0; row < count; row++) answers[row] = labels[row];
}
