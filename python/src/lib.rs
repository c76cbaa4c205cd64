//! `treegen._native`, on which the Python package is built. `treegen/_native.pyi` has its types.

mod answers;
mod columns;
mod errors;
mod model;
mod options;
mod threads;

use std::ffi::OsString;

use pyo3::prelude::*;

#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| treegen::front_end::run_command(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("TreegenError", module.py().get_type::<errors::TreegenError>())?;
    module.add_class::<columns::Column>()?;
    module.add_class::<columns::Columns>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<answers::Question>()?;
    module.add_function(wrap_pyfunction!(columns::read_arrow, module)?)?;
    module.add_function(wrap_pyfunction!(model::source_of, module)?)?;
    module.add_function(wrap_pyfunction!(options::estimator_options, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
