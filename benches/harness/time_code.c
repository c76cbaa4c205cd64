/* Times each generator's function on rows that are already in its own input type.
 * Each is compiled apart, so none is inlined. Rounds take turns, and the best of each counts. */
#include <time.h>

#include "rule.h"
#include "tl/header.h"

enum { ROWS = 200000, ROUNDS = 15, WIDTH = RULE_FEATURE_COUNT, LABELS = RULE_LABEL_COUNT, CONTENDERS = 5 };

int32_t em_predict(const float *features, int32_t length);
void score(double *input, double *output);

static double doubles[ROWS][WIDTH];
static float floats[ROWS][WIDTH];
static union Entry entries[ROWS][WIDTH];
static rule_features features[ROWS];
static rule_label expected[ROWS], labels[ROWS];

static rule_label largest(const double *shares) {
    int best = 0;
    for (int label = 1; label < LABELS; label++) best = shares[label] > shares[best] ? label : best;
    return best;
}

static void one(void) {
    for (int row = 0; row < ROWS; row++) labels[row] = rule_classify(&features[row]);
}

static void batch(void) {
    rule_classify_batch(features, ROWS, labels);
}

static void emlearn(void) {
    for (int row = 0; row < ROWS; row++) labels[row] = em_predict(floats[row], WIDTH);
}

static void m2cgen(void) {
    for (int row = 0; row < ROWS; row++) {
        double shares[LABELS];
        score(doubles[row], shares);
        labels[row] = largest(shares);
    }
}

static void tl2cgen(void) {
    for (int row = 0; row < ROWS; row++) {
        double shares[LABELS] = {0};
        predict(entries[row], 1, shares);
        labels[row] = largest(shares);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(void) {
    FILE *file = fopen("rows.bin", "rb");
    for (int row = 0; row < ROWS; row++) {
        double label;
        if (fread(doubles[row], sizeof(double), WIDTH, file) != WIDTH || fread(&label, sizeof label, 1, file) != 1) return 1;
        expected[row] = label;
        rule_features_from_row(&features[row], doubles[row]);
        for (int at = 0; at < WIDTH; at++) entries[row][at].fvalue = floats[row][at] = doubles[row][at];
    }
    const char *names[CONTENDERS] = {"one", "batch", "emlearn", "m2cgen", "tl2cgen"};
    void (*contenders[CONTENDERS])(void) = {one, batch, emlearn, m2cgen, tl2cgen};
    double best[CONTENDERS];
    int wrong[CONTENDERS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int at = 0; at < CONTENDERS; at++) {
            memset(labels, 0, sizeof labels);
            double start = now();
            contenders[at]();
            double time = (now() - start) / ROWS;
            best[at] = round == 0 || time < best[at] ? time : best[at];
            for (int row = 0; row < ROWS && round == 0; row++) wrong[at] += labels[row] != expected[row];
        }
    }
    for (int at = 0; at < CONTENDERS; at++) printf("%s %f %d\n", names[at], best[at], wrong[at]);
    return 0;
}
