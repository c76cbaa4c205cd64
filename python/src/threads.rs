//! Where the library's work runs. It is never in rayon's global pool, whose threads a forked process lacks.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often a long job looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

/// By process and size. It is locked only with the GIL held, so never across a fork.
static POOLS: Mutex<BTreeMap<(u32, usize), Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());

/// Learners call it as they make progress.
pub type Listener<'a> = &'a (dyn Fn(f64) + Sync);

/// `threads` is 0 for one per core.
fn pool(_: Python, threads: usize) -> PyResult<Arc<ThreadPool>> {
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if let Some(pool) = pools.get(&key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
    Ok(pools.entry(key).or_insert(Arc::new(pool)).clone())
}

/// Runs a job without the GIL.
pub fn run<T: Send>(py: Python, threads: usize, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = pool(py, threads)?;
    Ok(py.detach(|| pool.install(job)))
}

/// The same, but Ctrl-C raises at once. The job then ends the next time that it calls its listener.
pub fn run_interruptibly<T: Send + 'static>(
    py: Python,
    threads: usize,
    job: impl FnOnce(Listener) -> T + Send + 'static,
) -> PyResult<T> {
    let pool = pool(py, threads)?;
    let is_abandoned = Arc::new(AtomicBool::new(false));
    let (sender, mut outcomes) = mpsc::channel();
    let listener = {
        let is_abandoned = is_abandoned.clone();
        move |_| {
            if is_abandoned.load(Ordering::Relaxed) {
                // Unlike a panic, this prints nothing.
                resume_unwind(Box::new(()));
            }
        }
    };
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| job(&listener))))));
    loop {
        let outcomes = &mut outcomes;
        match py.detach(move || outcomes.recv_timeout(PATIENCE)) {
            Ok(outcome) => return Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic))),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| is_abandoned.store(true, Ordering::Relaxed))?
            }
            Err(RecvTimeoutError::Disconnected) => unreachable!("the job always sends its outcome"),
        }
    }
}
