TREEGEN ?= treegen
TABLE ?= ../iris.arff
CFLAGS ?= -std=c99 -O2 -Wall -Wextra

.PHONY: run clean
run: species
	./species

species: main.c iris.c
	$(CC) $(CFLAGS) main.c iris.c -o $@

# Writes iris.h too.
iris.c: $(TABLE)
	"$(TREEGEN)" $< -o $@

clean:
	rm -f species iris.c iris.h
