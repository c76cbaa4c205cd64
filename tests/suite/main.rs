//! treegen as its users meet it: the command and the public library.

mod arff;
mod builder;
mod columns;
mod command;
mod compact;
mod dates;
mod delimited;
mod dialects;
mod evaluation;
mod examples;
mod imports;
mod j48_flags;
mod learners;
mod numbers;
mod output;
mod predictions;
mod report;
mod retraining;
mod saved_models;
mod support;
mod trainer;
mod trust;
mod views;
mod weights;
mod workbooks;
