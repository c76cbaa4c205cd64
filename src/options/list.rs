//! Every option, written once. Fields, setters, flags, help and macro arguments come from here.
//!
//! Each is `in` a group of the help. The group says which commands take it, unless it lists its own after `for`.
//! Headers and saved models record options in the order of this list.
//!
//! A learning option lists the learners that take it, or has the tag `EveryLearner`. Any other learner refuses it.

/// Hands the list of options to the macro `$callback`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_option_list {
    ($callback:ident) => {
        $callback! {
            Read read: ReadOptions {
                /// The column to predict (default: the last). Give its name, `first`, `last` or a number from 1.
                target -'c' <COLUMN> in Columns [Common, Import]: text(String);
                /// Predict a number rather than a label. This is implied if `--target` names a column of measurements.
                regression in Columns: switch;
                /// Name the classes of an imported model that only numbers them, as in `no,yes`.
                labels <NAMES> in Columns for (Generate, Train, Show, Predict, Eval, Report, Verify) [Import, Unrecorded]: text(String);
                /// The training table of an imported model. It supplies the names of columns and categories that the model's file lacks.
                data <FILE> in Columns for (Generate, Train, Show, Predict, Eval, Report, Verify) [Import, Unrecorded]: text(::std::path::PathBuf);
                /// A number that an imported model takes as missing, such as -999, where its file does not say so.
                missing_value <N> in Cells for (Generate, Train, Show, Predict, Eval, Report, Verify) [Import, Unrecorded]: one(f64);
                /// Leave a column out. Repeat for more.
                ignore <COLUMN> in Columns [Common, DataFrame]: texts(String);
                /// Take each row's weight from this column.
                weight <COLUMN> in Columns: text(String);
                /// Keep rows with the same value in this column, such as one person's, in one fold. The column is not a feature.
                group <COLUMN> in Columns: text(String);
                /// Keep the columns, numbering and units of an earlier model, so that its callers still work.
                like <MODEL> in Columns: text(::std::path::PathBuf);
                /// Read a column as categories, or every column with `all`. Repeat for more.
                nominal <COLUMN> in Cells [DataFrame]: texts(String);
                /// Read a column as numbers. Repeat for more.
                numeric <COLUMN> in Cells [DataFrame]: texts(String);
                /// Add a spelling of a missing value. Repeat for more.
                na <TEXT> in Cells [PerFile, DataFrame]: texts(String);
                /// Take only empty cells and the `--na` spellings as missing, and not `?`, `NA` and the like.
                only_na in Cells: switch;
                /// How dates are written, such as `%d/%m/%Y` or `dd/MM/yyyy`. Write `COLUMN=FORMAT` for one column.
                date_format <FORMAT> in Cells: texts(String);
                /// The decimal mark, where the numbers could be read either way.
                decimal <MARK> in Cells [PerFile]: one($crate::DecimalMark);
                /// Treat categories that differ only in letter case as one.
                merge_case in Cells [PerFile, DataFrame]: switch;
                /// Treat categories that differ only in letter case as different.
                keep_case in Cells: switch;
                /// What separates the cells: one character, `tab` or `space`.
                delimiter <CHAR> in File [PerFile]: text(String);
                /// The first row names the columns.
                header in File [PerFile]: switch;
                /// The first row is data.
                no_header in File [PerFile]: switch;
                /// Skip lines of a file or rows of a sheet: `2`, `2-3`, or `120-` for line 120 to the end. Repeat for more.
                skip_lines <LINES> in File [PerFile]: texts(String);
                /// The encoding, such as `windows-1252`, of text that is not UTF-8 and has no byte order mark.
                encoding <NAME> in File [PerFile]: text(String);
                /// The sheet of a workbook: its name, or a number from 1.
                sheet <SHEET> in File [PerFile]: text(String);
            }
            Learn learn: LearnOptions {
                /// The learner, such as `c45`, `forest` or `boost`. The default is `c45`, or `cart` for regression.
                algorithm <NAME> in Learner [Common, C45, Id3, Cart, Random, Compact, Forest, Boost]: one($crate::Algorithm);
                /// The number of trees in a forest (default: 100), or of boosting rounds (default: chosen on held-out rows).
                trees <N> in Learner [Forest, Boost]: one(u32);
                /// What each boosted tree is multiplied by, above 0 and at most 1 (default: 0.1).
                learning_rate <RATE> in Learner [Boost]: one(f64);
                /// Weight the classes so that each counts equally in training.
                balance in Training [EveryLearner]: switch;
                /// Multiply the weight of one class in training, as in `fraud=10`. Repeat for more.
                class_weight <WEIGHT> in Training [EveryLearner]: texts(String);
                /// Never shuffle, so that each fold is a run of consecutive rows. Use it for a time series.
                in_order in Training [EveryLearner]: switch;
                /// How a node chooses its split (default: the learner's own).
                criterion <NAME> in Growing [C45, Id3, Cart, Random]: one($crate::Criterion);
                /// How a node finds its split (default: `exact`). Only `id3` and `cart` can `evolve`.
                search <HOW> in Growing [C45, Id3, Cart, Random]: one($crate::Search);
                /// The pruning method (default: the learner's own).
                prune <HOW> in Pruning [C45, Id3, Cart, Random]: one($crate::Prune);
                /// Short for `--prune none`.
                unpruned -'U' in Pruning [C45, Id3, Cart, Random]: switch;
                /// Short for `--prune reduced-error`.
                reduced_error -'R' in Pruning [C45, Id3, Cart, Random]: switch;
                /// The confidence of error-based pruning, above 0 and at most 0.5 (default: 0.25). A lower value prunes more.
                confidence -'C' <P> in Pruning [C45, Id3, Cart, Random]: one(f32);
                /// A split must have two branches with this many rows (default: 2 for `c45`, up to 10 for `boost`, otherwise 1).
                min_leaf -'M' <ROWS> in Learner [C45, Id3, Cart, Random, Compact, Forest, Boost, Budget]: one(u32);
                /// Keep subtrees that do not lower the training error.
                no_collapse -'O' in Growing [C45]: switch;
                /// Never replace a node with its largest branch.
                no_raising -'S' in Pruning [C45, Id3, Cart, Random]: switch;
                /// Split one category from the rest, rather than make one branch per category.
                binary -'B' in Growing [C45, Id3, Random]: switch;
                /// Do not penalise a numeric split for its choice of thresholds.
                no_mdl -'J' in Growing [C45]: switch;
                /// Put each threshold midway between two values, rather than on one.
                midpoints in Growing [C45, Id3, Cart, Random, Compact]: switch;
                /// Smooth the probabilities by adding one to each class's count.
                laplace -'A' in Growing [C45, Id3, Cart, Random, Compact]: switch;
                /// The number of folds for reduced-error pruning (default: 3) or cost-complexity pruning (default: 5).
                pruning_folds -'N' <K> in Pruning [C45, Id3, Cart, Random]: one(u32);
                /// The price of a leaf in cost-complexity pruning (default: chosen by cross-validation).
                alpha <PRICE> in Pruning [C45, Id3, Cart, Random]: one(f64);
                /// Prune on the rows of this file, rather than on folds.
                validation <FILE> in Pruning [C45, Id3, Cart, Random]: text(::std::path::PathBuf);
                /// Turn a node into a leaf. `treegen show --format nodes` gives each node's number. Repeat for more.
                cut <ID> in Pruning [C45, Id3, Cart, Random, Compact]: many(u32);
                /// The most splits on the way to a leaf.
                max_depth <N> in Learner [C45, Id3, Cart, Random, Compact, Forest, Boost, Budget]: one(u32);
                /// The most leaves per tree.
                max_leaves <N> in Learner [Common, C45, Id3, Cart, Random, Compact, Forest, Boost]: one(u32);
                /// Learn the best packed model that fits N bytes of flash. The bytes are those of the deciding function on a Cortex-M0.
                max_bytes <N> in Learner [Common, Budget]: one(u32);
                /// The least that a split must gain.
                min_gain <GAIN> in Growing [C45, Id3, Cart, Random, Compact]: one(f64);
                /// How hard `compact` searches, from 1 to 100 (default: 4, or less for over 128 leaves). Time grows in proportion.
                effort <N> in Learner [Compact]: one(u32);
                /// The seed of everything that is random (default: 1).
                seed -'Q' <N> in Training [EveryLearner]: one(i64);
                /// The type of numeric features (default: `f64`). The data is rounded to it before training.
                number <TYPE> in Training [EveryLearner]: one($crate::Number);
                /// Fix the unit of an integer feature: `width=100` multiplies it by 100. Repeat for more.
                scale <UNIT> in Training [EveryLearner]: texts(String);
            }
            Emit emit: EmitOptions {
                /// The language, such as `rust`, `c` or `sql`. The default is what the file's extension says, otherwise `rust`.
                lang <LANG> in Output for (Generate, Verify) [Common, Unrecorded]: one($crate::Lang);
                /// The name of the class, prefix or package. In the macro it names the module. The default is the file's stem.
                name <NAME> in Output [Common, Unrecorded]: text(String);
                /// Java: the package.
                package <NAME> in Language [Unrecorded, OneLanguage]: text(String);
                /// SQL: the table that the query reads (default: the input's stem).
                from <TABLE> in Language [Unrecorded, OneLanguage]: text(String);
                /// SQL: the database that the query is for (default: `standard`).
                dialect <DIALECT> in Language [OneLanguage]: one($crate::Dialect);
                /// SQL: the name of the column that the query adds (default: `prediction`).
                prediction_column <NAME> in Language [OneLanguage]: text(String);
                /// Add a column for each label's probability. It is for SQL, and for the CSV of `predict`.
                probabilities in Output for (Generate, Predict, Report, Verify) [OneLanguage]: switch;
                /// What a split does with a missing value (default: `blend`, or `learned` for an ensemble).
                missing <RULE> in Training [EveryLearner]: one($crate::Missing);
                /// Of two labels, give this one where its probability is at least P, as in `fraud=0.2`.
                threshold <RULE> in Output for (Generate, Train, Show, Predict, Eval, Report, Verify) [Unrecorded]: text(String);
                /// Write the trees as nested tests, as a table and a loop, or as packed bits (default: `if`, or `table` for a large ensemble).
                layout <LAYOUT> in Output [NeedsFunctions]: one($crate::Layout);
                /// Write only the types and the deciding function, with only the features that the model uses.
                minimal in Output: switch;
                /// Add the rule behind each answer. Code gets a function `explain`; SQL and `predict` get a column `rule`.
                explain in Output for (Generate, Predict, Report, Verify): switch;
                /// Add SHAP values, which say how much each feature moves the score. Code gets a function `shap_values`.
                shap in Output for (Generate, Predict, Report, Verify) [NeedsFunctions]: switch;
                /// Rust: let the types be read and written with serde, in the table's spellings.
                serde in Language [OneLanguage]: switch;
                /// Add functions that predict many rows at once, which is faster than one by one.
                batch in Output [NeedsFunctions]: switch;
                /// Add test rows that reach every leaf, or a sample of N of them, and a function that checks them.
                self_test <N> in Output [NeedsFunctions]: one($crate::SelfTest);
                /// Show no notes and no progress.
                quiet -'q' in General [Unrecorded]: switch;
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
            let mut $this = self;
            let $value: $type = $value.into();
            $body
        }
    };
}
