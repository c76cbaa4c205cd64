//! A model, and what can be done with it.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use treegen::front_end::{Need, Purpose, RawRows, RowReader};
use treegen::{Error, Input, Options, OutputFile, Rows, TreeFormat};

use crate::answers::{Answerer, Answers, Question};
use crate::columns::Columns;
use crate::errors::{naming_y, raised, raised_in_memory, spelt};
use crate::options::{self, Keywords, is_about_rows};
use crate::threads::{self, Listener};

/// A model's file, or a fitted model as a pickle.
#[derive(FromPyObject)]
pub struct ModelFile {
    name: String,
    contents: Vec<u8>,
    is_on_disk: bool,
}

/// Text, and the notes on it.
type Noted = (String, Vec<String>);

#[pyclass(frozen)]
pub struct Model {
    input: Input,
    answerer: Answerer,
    reader: RowReader,
    row_options: Options,
    notes: Vec<String>,
}

/// Opens a file in the background, and hands the input to `finish`.
fn open<T: Send + 'static>(
    py: Python,
    purpose: Purpose,
    file: ModelFile,
    data: Option<&Columns>,
    options: Options,
    threads: usize,
    finish: impl FnOnce(Input, &Options) -> treegen::Result<T> + Send + 'static,
) -> PyResult<T> {
    let data = data.map(Columns::data_frame).transpose()?.map(RawRows::of_frame);
    let raise = if file.is_on_disk { raised } else { raised_in_memory };
    let job = move |listener: Listener| {
        let parse =
            |options: &Options| Input::parse_for(purpose, &file.name, &file.contents, options, data.as_ref(), listener);
        let is_for_rows =
            |error: &Error| error.refused_option().and_then(|name| Options::spec(name).ok()).is_some_and(is_about_rows);
        let input = match parse(&options) {
            // A table is read with them too, but a finished model leaves them to its rows.
            Err(error) if purpose == Purpose::Answering && is_for_rows(&error) => {
                parse(&options.keeping(|spec| !is_about_rows(spec)))
            }
            parsed => parsed,
        };
        finish(input?, &options)
    };
    threads::run_interruptibly(py, threads, job)?.map_err(raise)
}

fn source(input: &Input, options: &Options) -> treegen::Result<Noted> {
    let lang = options.lang_for("");
    let mut notes = input.notes().to_vec();
    notes.extend(input.budget_summary(Some(lang)));
    notes.extend(input.code_notes(lang));
    Ok((input.emit(options)?, if options.is_quiet() { Vec::new() } else { spelt(&notes) }))
}

/// What the command writes for this file.
#[pyfunction]
pub fn source_of(py: Python, file: ModelFile, data: Option<&Columns>, keywords: Keywords) -> PyResult<Noted> {
    open(py, Purpose::Code, file, data, options::parse(&keywords)?, 0, |input, options| source(&input, options))
}

impl Model {
    fn new(input: Input, options: &Options) -> Self {
        let row_options = options.keeping(is_about_rows);
        Self {
            answerer: Answerer::new(input.model().clone()),
            reader: RowReader::new(input.model(), &row_options, Need::Answers, &[]),
            notes: input.notes().to_vec(),
            input: input.without_table(),
            row_options,
        }
    }

    fn answer_rows(
        &self,
        py: Python,
        question: Question,
        rows: Rows,
        count: usize,
        threads: usize,
    ) -> PyResult<Answers> {
        let answer = || self.answerer.answer(question, rows);
        let answers = if self.answerer.needs_no_threads(question, count) {
            py.detach(answer)
        } else {
            threads::run(py, threads, answer)?
        };
        answers.map_err(raised)
    }

    fn saved(&self) -> treegen::Result<String> {
        Ok(self.input.with_options(&Options::new())?.model().to_json())
    }
}

fn into_array(py: Python, answers: Answers) -> Bound<PyAny> {
    match answers {
        Answers::Labels(labels) => {
            labels.into_iter().map(|label| label as isize).collect::<Vec<_>>().into_pyarray(py).into_any()
        }
        Answers::Numbers(numbers) => numbers.into_pyarray(py).into_any(),
    }
}

/// The answers, the notes on the reading, and each feature that was read with the place of its column.
type FrameAnswers<'py> = (Bound<'py, PyAny>, Vec<String>, Vec<(usize, usize)>);

#[pymethods]
impl Model {
    #[staticmethod]
    fn open(py: Python, file: ModelFile, data: Option<&Columns>, keywords: Keywords, threads: usize) -> PyResult<Self> {
        let options = options::parse(&keywords)?;
        open(py, Purpose::Answering, file, data, options, threads, |input, options| Ok(Self::new(input, options)))
    }

    /// Learns to predict the frame's last column.
    #[staticmethod]
    fn learn(
        py: Python,
        frame: &Columns,
        weights: Option<Vec<f64>>,
        keywords: Keywords,
        threads: usize,
    ) -> PyResult<Self> {
        let options = options::parse(&keywords)?;
        let frame = frame.data_frame()?;
        let job = move |listener: Listener| {
            let input = Input::learn(frame, weights, &options, listener)?;
            Ok(Self { notes: naming_y(input.notes()), ..Self::new(input, &Options::new()) })
        };
        threads::run_interruptibly(py, threads, job)?.map_err(raised_in_memory)
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        spelt(&self.notes)
    }

    /// The options for its rows, which a saved model does not hold.
    #[getter]
    fn row_keywords(&self) -> Keywords {
        self.row_options.given().into_iter().map(|(spec, text)| (spec.name.to_owned(), vec![text])).collect()
    }

    #[getter]
    fn features(&self) -> Vec<&str> {
        self.input.model().schema().features().iter().map(|feature| feature.name()).collect()
    }

    #[getter]
    fn labels(&self) -> Vec<String> {
        self.input.model().schema().labels().to_vec()
    }

    #[getter]
    fn summary(&self) -> String {
        self.input.model().summary()
    }

    #[getter]
    fn tree_count(&self) -> usize {
        self.input.model().trees().len()
    }

    #[getter]
    fn leaf_count(&self) -> usize {
        self.input.model().leaf_count()
    }

    #[getter]
    fn depends_on_rows(&self) -> bool {
        self.input.depends_on_rows()
    }

    #[getter]
    fn takes_plain_numbers(&self) -> bool {
        self.reader.takes_plain_numbers() && !self.input.depends_on_rows()
    }

    fn used_columns(&self, names: Vec<String>) -> Vec<bool> {
        if self.input.depends_on_rows() {
            return vec![true; names.len()];
        }
        self.reader.used_columns(&names.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// For a contiguous matrix of either float type, with one column per feature.
    fn answer_matrix<'py>(
        &self,
        question: Question,
        matrix: &Bound<'py, PyAny>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = matrix.py();
        let answers = if let Ok(matrix) = matrix.cast::<PyArray2<f64>>() {
            let rows = if matrix.is_c_contiguous() { Rows::row_major } else { Rows::column_major };
            let values = matrix.try_readonly()?;
            self.answer_rows(py, question, rows(values.as_slice()?, matrix.shape()[1]), matrix.shape()[0], threads)?
        } else {
            let matrix = matrix.cast::<PyArray2<f32>>()?;
            let rows = if matrix.is_c_contiguous() { Rows::row_major_f32 } else { Rows::column_major_f32 };
            let values = matrix.try_readonly()?;
            self.answer_rows(py, question, rows(values.as_slice()?, matrix.shape()[1]), matrix.shape()[0], threads)?
        };
        Ok(into_array(py, answers))
    }

    fn answer_frame<'py>(
        &self,
        py: Python<'py>,
        question: Question,
        frame: &Columns,
        threads: usize,
    ) -> PyResult<FrameAnswers<'py>> {
        let rows = RawRows::of_frame(frame.data_frame()?);
        let job = || {
            let own = self
                .input
                .model_for(&rows)?
                .map(|model| (RowReader::new(&model, &self.row_options, Need::Answers, &[]), Answerer::new(model)));
            let (reader, answerer) = match &own {
                Some((reader, answerer)) => (reader, answerer),
                None => (&self.reader, &self.answerer),
            };
            let table = reader.read(&rows)?;
            Ok((answerer.answer(question, (&table).into())?, spelt(table.notes()), table.places_in_frame().to_vec()))
        };
        let (answers, notes, places) = threads::run(py, threads, job)?.map_err(raised_in_memory)?;
        Ok((into_array(py, answers), notes, places))
    }

    fn base_values(&self, py: Python, threads: usize) -> PyResult<Vec<f64>> {
        let job = || self.answerer.explainer().map(|explainer| explainer.base_values().to_vec());
        threads::run(py, threads, job)?.map_err(raised)
    }

    fn source(&self, py: Python, keywords: Keywords, threads: usize) -> PyResult<Noted> {
        let options = options::parse(&keywords)?;
        threads::run(py, threads, || source(&self.input.with_options(&options)?, &options))?.map_err(raised_in_memory)
    }

    fn to_json(&self, py: Python, threads: usize) -> PyResult<String> {
        threads::run(py, threads, || self.saved())?.map_err(raised_in_memory)
    }

    fn save(&self, py: Python, path: PathBuf, threads: usize) -> PyResult<()> {
        let job = || OutputFile::write_all(&[OutputFile::new(path, self.saved()?)], &[]);
        threads::run(py, threads, job)?.map_err(raised_in_memory)
    }

    /// As `treegen show` draws or prints it.
    fn show(&self, py: Python, is_picture: bool, threads: usize) -> PyResult<String> {
        let format = if is_picture { TreeFormat::Svg } else { TreeFormat::Text };
        threads::run(py, threads, || self.input.model().show(format))?.map_err(raised)
    }
}
