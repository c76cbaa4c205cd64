/* tl2cgen's C behind the same calls as in library.c. WIDTH and SCORES are defined on the command line. */
#include "header.h"

typedef __typeof__(((union Entry *)0)->fvalue) number;

static union Entry (*entries)[WIDTH];
static size_t count;

void load(const double *rows, size_t row_count) {
    count = row_count;
    entries = malloc(count * sizeof *entries);
    for (size_t row = 0; row < count; row++) {
        for (size_t at = 0; at < WIDTH; at++) {
            entries[row][at].fvalue = rows[row * WIDTH + at];
            if (isnan(rows[row * WIDTH + at])) entries[row][at].missing = -1;
        }
    }
}

void one(int32_t *answers) {
    for (size_t row = 0; row < count; row++) {
        /* A quantised model overwrites its input. */
        union Entry copy[WIDTH];
        memcpy(copy, entries[row], sizeof copy);
        number scores[SCORES] = {0};
        predict(copy, 1, scores);
        int best = SCORES == 1 && scores[0] > 0;
        for (int score = 1; score < SCORES; score++) best = scores[score] > scores[best] ? score : best;
        answers[row] = best;
    }
}
