TREEGEN ?= treegen
TABLE ?= ../ball.arff

.PHONY: run clean
run: Main.class
	java -cp . Main

Main.class: Main.java BallBounceRule.java
	javac $^

BallBounceRule.java: $(TABLE)
	"$(TREEGEN)" $< -o $@

clean:
	rm -f *.class BallBounceRule.java
