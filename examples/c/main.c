#include <stdio.h>

#include "iris.h"

int main(void) {
    iris_features flower = IRIS_FEATURES_MISSING;
    double shares[IRIS_LABEL_COUNT];
    iris_label species;

    flower.petallength = 4.7;
    flower.petalwidth = 1.4;
    species = iris_classify(&flower);
    iris_probabilities(&flower, shares);
    printf("%s (%.0f%%)\n", iris_label_name(species), 100 * shares[species]);
    return 0;
}
