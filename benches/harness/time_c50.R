# Prints the fewest seconds that C5.0 takes to train on a table that is already in memory.
library(C50)
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")
runs <- as.integer(commandArgs(TRUE)[2])
cat(min(replicate(runs, system.time(C5.0(table[-ncol(table)], factor(table$label)))[["elapsed"]])))
