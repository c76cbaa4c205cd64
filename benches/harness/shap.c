/* The SHAP values of our C, behind the calls that the benchmark times. */
#include <stdlib.h>

#include "rule.h"

static rule_features *features;

void load(const double *rows, size_t count) {
    features = malloc(count * sizeof *features);
    for (size_t row = 0; row < count; row++) rule_features_from_row(&features[row], &rows[row * RULE_FEATURE_COUNT]);
}

void one(size_t count, double *out) {
    for (size_t row = 0; row < count; row++) rule_shap_values(&features[row], &out[row * RULE_SHAP_COUNT]);
}

void batch(size_t count, double *out) {
    rule_shap_values_batch(features, count, out);
}
