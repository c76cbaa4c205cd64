//! Every option, written once. Fields, setters, flags, help and macro arguments come from here.
//!
//! A learning option lists the learners that take it, or has the tag `EveryLearner`. Any other learner refuses it.

/// Hands the list of options to the macro `$callback`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_option_list {
    ($callback:ident) => {
        $callback! {
            Read read: ReadOptions {
                /// The column to predict: its name, `first`, `last` (the default) or a number from 1.
                target -'c' <COLUMN> [Import]: text(String);
                /// Predict a number. It is implied when `--target` names a column of measurements.
                regression: switch;
                /// Name the classes of another library's model that only numbers them, as in `no,yes`.
                labels <NAMES> [Import, Unrecorded]: text(String);
                /// Leave a column out. Repeat for more.
                ignore <COLUMN>: texts(String);
                /// Take each row's weight from this column.
                weight <COLUMN>: text(String);
                /// Keep rows that share this column's value, such as a person, on one side of every test. It is no feature.
                group <COLUMN>: text(String);
                /// Keep an earlier model's class, columns, order, label numbers and units, so that its callers still work.
                like <MODEL>: text(::std::path::PathBuf);
                /// Read a column, or `all`, as labels. Repeat for more.
                nominal <COLUMN>: texts(String);
                /// Read a column as numbers. Repeat for more.
                numeric <COLUMN>: texts(String);
                /// One more spelling of a missing value. Repeat for more.
                na <TEXT> [PerFile]: texts(String);
                /// Only empty cells and the `--na` spellings are missing; `?`, `NA` and the like are labels.
                only_na: switch;
                /// How dates are written, such as `%d/%m/%Y` or `dd/MM/yyyy`; `COLUMN=FORMAT` for one column.
                date_format <FORMAT>: texts(String);
                /// The decimal mark, where the numbers leave it open.
                decimal <MARK> [PerFile]: one($crate::DecimalMark);
                /// Treat labels that differ only in letter case as one.
                merge_case [PerFile]: switch;
                /// Treat labels that differ only in letter case as different.
                keep_case: switch;
                /// What separates cells: one character, `tab` or `space`.
                delimiter <CHAR> [PerFile]: text(String);
                /// The table's first row names the columns.
                header [PerFile]: switch;
                /// The table's first row is data.
                no_header [PerFile]: switch;
                /// Pass over these lines of the file or rows of the sheet: `2`, `2-3` or `120-`. Repeat for more.
                skip_lines <LINES> [PerFile]: texts(String);
                /// The text's encoding, such as `windows-1252`, if it is not UTF-8 and has no byte order mark.
                encoding <NAME> [PerFile]: text(String);
                /// The sheet of a workbook: its name or a number from 1.
                sheet <SHEET> [PerFile]: text(String);
            }
            Learn learn: LearnOptions {
                /// The learner (default: `c45`, or `cart` for a number).
                algorithm <NAME> [C45, Id3, Cart, Random, Compact, Forest, Boost]: one($crate::Algorithm);
                /// The trees of a forest (default: 100), or the rounds of boosting (default: chosen on held-out rows).
                trees <N> [Forest, Boost]: one(u32);
                /// The share of each boosted tree that is added, above 0 and at most 1 (default: 0.1).
                learning_rate <RATE> [Boost]: one(f64);
                /// Weigh the classes in training so that each counts the same, however few rows it has.
                balance [EveryLearner]: switch;
                /// Weigh one class's rows in training, as in `fraud=10`. Repeat for more.
                class_weight <WEIGHT> [EveryLearner]: texts(String);
                /// Never shuffle: test on runs of consecutive rows, as for a log over time.
                in_order [EveryLearner]: switch;
                /// How splits are scored (default: the learner's own).
                criterion <NAME> [C45, Id3, Cart, Random]: one($crate::Criterion);
                /// How a split is found (default: `exact`).
                search <HOW> [C45, Id3, Cart, Random]: one($crate::Search);
                /// How the grown tree is pruned (default: the learner's own).
                prune <HOW> [C45, Id3, Cart, Random]: one($crate::Prune);
                /// Short for `--prune none`.
                unpruned -'U' [C45, Id3, Cart, Random]: switch;
                /// Short for `--prune reduced-error`.
                reduced_error -'R' [C45, Id3, Cart, Random]: switch;
                /// Confidence for error-based pruning, above 0 and at most 0.5; lower prunes more (default: 0.25).
                confidence -'C' <P> [C45, Id3, Cart, Random]: one(f32);
                /// The fewest rows in at least two branches of a split (default: 2 for `c45`, up to 10 for `boost`, else 1).
                min_leaf -'M' <ROWS> [C45, Id3, Cart, Random, Compact, Forest, Boost, Budget]: one(u32);
                /// Keep subtrees that do not lower the training error.
                no_collapse -'O' [C45]: switch;
                /// Never replace a node by its heaviest branch when pruning.
                no_raising -'S' [C45, Id3, Cart, Random]: switch;
                /// Test one label against the rest, in place of one branch per label.
                binary -'B' [C45, Id3, Random]: switch;
                /// Do not charge numeric splits for their choice of threshold.
                no_mdl -'J' [C45]: switch;
                /// Put thresholds midway between two values, in place of on one.
                midpoints [C45, Id3, Cart, Random, Compact]: switch;
                /// Smooth the probabilities by adding one to each class's count.
                laplace -'A' [C45, Id3, Cart, Random, Compact]: switch;
                /// Folds for reduced-error pruning (default: 3) or cost-complexity pruning (default: 5).
                pruning_folds -'N' <K> [C45, Id3, Cart, Random]: one(u32);
                /// The price of a leaf in cost-complexity pruning (default: chosen by cross-validation).
                alpha <PRICE> [C45, Id3, Cart, Random]: one(f64);
                /// A table of rows to prune on, in place of folds.
                validation <FILE> [C45, Id3, Cart, Random]: text(::std::path::PathBuf);
                /// Turn a node, as `show --format nodes` numbers it, into a leaf. Repeat for more.
                cut <ID> [C45, Id3, Cart, Random, Compact]: many(u32);
                /// The most tests on the way to a leaf.
                max_depth <N> [C45, Id3, Cart, Random, Compact, Forest, Boost, Budget]: one(u32);
                /// The most leaves per tree.
                max_leaves <N> [C45, Id3, Cart, Random, Compact, Forest, Boost]: one(u32);
                /// Learn the most accurate model whose deciding function fits this much of a Cortex-M0's flash.
                max_bytes <N> [Budget]: one(u32);
                /// The least gain that a split must have.
                min_gain <GAIN> [C45, Id3, Cart, Random, Compact]: one(f64);
                /// How hard `compact` searches, from 1 to 100; time grows in step with it (default: 4, or less for a tree of over 128 leaves).
                effort <N> [Compact]: one(u32);
                /// The seed of everything random (default: 1).
                seed -'Q' <N> [EveryLearner]: one(i64);
                /// The type of numeric features; the data is rounded to it before training (default: `f64`).
                number <TYPE> [EveryLearner]: one($crate::Number);
                /// Pin the power of ten that a column is multiplied by for an integer type: `width=100`.
                scale <PIN> [EveryLearner]: texts(String);
            }
            Emit emit: EmitOptions {
                /// The language to write (default: what the output's extension says, else `rust`).
                lang <LANG> [Unrecorded]: one($crate::Lang);
                /// The name of the Java class, the C prefix, the Go package or the macro's module (default: the file's stem).
                name <NAME> [Unrecorded]: text(String);
                /// The Java package.
                package <NAME> [Unrecorded, OneLanguage]: text(String);
                /// The table that the SQL query reads (default: the input's stem).
                from <TABLE> [Unrecorded, OneLanguage]: text(String);
                /// The database that the SQL query is for (default: `standard`).
                dialect <DIALECT> [OneLanguage]: one($crate::Dialect);
                /// The name of the column that the SQL query adds (default: `prediction`).
                prediction_column <NAME> [OneLanguage]: text(String);
                /// Add a column for the probability of each label, in SQL and in `predict`'s CSV.
                probabilities [OneLanguage, EveryCommand]: switch;
                /// What a test does with a missing value (default: `blend`, or `learned` for `forest` and `boost`).
                missing <RULE> [EveryCommand, EveryLearner]: one($crate::Missing);
                /// Write the tree as nested tests, as a table and a loop, or as packed bits (default: `if`, but `table` for a large sum of trees).
                layout <LAYOUT> [NeedsFunctions]: one($crate::Layout);
                /// Write only the types and the deciding function, with only the features that are tested.
                minimal: switch;
                /// Add the rule that led to the answer: a function `explain` in code, a column `rule` in SQL and `predict`.
                explain [EveryCommand]: switch;
                /// Let the Rust types read and write the table's spellings with serde.
                serde [OneLanguage]: switch;
                /// Add a function that classifies many rows at once, faster than one by one.
                batch [NeedsFunctions]: switch;
                /// Add rows that reach every leaf, or a sample of N, and a function that checks them.
                self_test <N> [NeedsFunctions]: one($crate::SelfTest);
                /// Show no notes and no progress.
                quiet -'q' [Unrecorded, EveryCommand]: switch;
            }
        }
    };
}

/// Writes the setter of one option. `$body` stores `$value` in `$this` and returns it.
#[doc(hidden)]
#[macro_export]
macro_rules! option_setter {
    (#[doc = $help:literal] $name:ident switch => $($body:tt)*) => {
        $crate::option_setter!(#[doc = $help] $name one(bool) => $($body)*);
    };
    (#[doc = $help:literal] $name:ident many($type:ty) => $($body:tt)*) => {
        $crate::option_setter!(#[doc = $help] $name one($type) => $($body)*);
    };
    (#[doc = $help:literal] $name:ident texts($type:ty) => $($body:tt)*) => {
        $crate::option_setter!(#[doc = $help] $name text($type) => $($body)*);
    };
    (#[doc = $help:literal] $name:ident one($type:ty) => |$this:ident, $value:ident| $body:block) => {
        #[doc = $help]
        #[must_use]
        pub fn $name(self, $value: $type) -> Self {
            let mut $this = self;
            $body
        }
    };
    (#[doc = $help:literal] $name:ident text($type:ty) => |$this:ident, $value:ident| $body:block) => {
        #[doc = $help]
        #[must_use]
        pub fn $name(self, $value: impl Into<$type>) -> Self {
            let (mut $this, $value): (Self, $type) = (self, $value.into());
            $body
        }
    };
}
