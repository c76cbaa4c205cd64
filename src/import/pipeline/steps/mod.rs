//! The fitted steps before the trees. Each turns one frame into the next.

mod columns;
mod encoders;
mod importances;
mod imputers;
mod scalers;
mod selectors;

pub(super) use columns::RawColumns;

use super::frame::SymbolicFrame;
use super::{is_on, one_deeper, steps_of_pipeline};
use crate::error::{Error, Result, quoted};
use crate::import::document::Part;
use crate::import::draft::refusal;
use crate::import::sklearn::check_settings;
use crate::import::wrapper::short_name;

/// Copying this many operations costs as much as reading one number.
const OPERATIONS_PER_UNIT: usize = 8;

pub(super) const SAVE_THE_REST: &str = "save the model without this step and those before it, such as `pipeline[-1]`, and give the generated code the \
     transformed values; if those were a sparse matrix for XGBoost, add `--missing-value 0`";

/// Goes through steps, and remembers which it met.
#[derive(Default)]
pub(super) struct StepReader {
    /// The classes of the steps that change values or choose columns, each once.
    pub names: Vec<String>,
    level: usize,
}

impl StepReader {
    pub fn apply(&mut self, step: Part, frame: SymbolicFrame) -> Result<SymbolicFrame> {
        if is_passed_over(step) {
            return Ok(frame);
        }
        self.level = one_deeper(self.level, step)?;
        let frame = match steps_of_pipeline(step)? {
            Some(steps) => steps.into_iter().try_fold(frame, |frame, step| self.apply(step, frame))?,
            None => self.transform(step, frame)?,
        };
        self.level -= 1;
        step.work_limit().spend(frame.checked_size()? / OPERATIONS_PER_UNIT)?;
        Ok(frame)
    }

    fn transform(&mut self, step: Part, frame: SymbolicFrame) -> Result<SymbolicFrame> {
        let class = step.class().unwrap_or("?");
        let name = short_name(class);
        if !class.starts_with("sklearn.") {
            return Err(refused_step(name));
        }
        let is_identity = name == "FunctionTransformer" && step.find("func")?.is_none();
        if !is_identity && !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
        }
        let transformed = match name {
            "ColumnTransformer" => columns::column_transformer(self, step, &frame),
            "FeatureUnion" => columns::feature_union(self, step, &frame),
            "SimpleImputer" => imputers::simple_imputer(step, frame),
            "MissingIndicator" => imputers::missing_indicator(step, &frame),
            "StandardScaler" => scalers::standard(step, frame),
            "MinMaxScaler" => scalers::min_max(step, frame),
            "MaxAbsScaler" => scalers::max_abs(step, frame),
            "RobustScaler" => scalers::robust(step, frame),
            "PowerTransformer" => scalers::power(step, frame),
            "FunctionTransformer" => scalers::function(step, frame),
            "Binarizer" => scalers::binarizer(step, frame),
            "KBinsDiscretizer" => encoders::discretizer(step, frame),
            "OneHotEncoder" => encoders::one_hot(step, frame),
            "OrdinalEncoder" => encoders::ordinal(step, frame),
            "TargetEncoder" => encoders::target(step, frame),
            _ => match selectors::support(step, name, frame.columns.len())? {
                Some(support) => frame.select((0..support.len()).filter(|&place| support[place])),
                None => Err(refused_step(name)),
            },
        }?;
        check_settings(step)?;
        Ok(transformed)
    }
}

/// Whether it is `"passthrough"`, `None` or one of imbalanced-learn's samplers, which act only in training.
pub(super) fn is_passed_over(step: Part) -> bool {
    const SAMPLERS: [&str; 4] = ["over_sampling.", "under_sampling.", "combine.", "base.FunctionSampler"];
    let in_imbalanced_learn = step.class().and_then(|class| class.strip_prefix("imblearn."));
    let is_sampler = in_imbalanced_learn.is_some_and(|path| SAMPLERS.iter().any(|start| path.starts_with(start)));
    step.is_null() || step.as_text() == Some("passthrough") || is_sampler
}

fn refused_step(name: &str) -> Error {
    refusal(format!("the pipeline's step {}", quoted(name)), SAVE_THE_REST)
}
