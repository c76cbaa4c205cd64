//! A file's new text, kept beside it until it is whole.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of writes in progress, and holds up any further write.
/// Call it only when the process is about to end, as on an interrupt.
pub fn discard_unfinished_files() {
    let paths = unfinished();
    for path in paths.iter() {
        let _ = std::fs::remove_file(path);
    }
    std::mem::forget(paths);
}

/// A temporary file and the file that it is to replace. A stream has neither, and is written at once.
pub(super) struct Staged(Option<(TempPath, PathBuf)>);

impl Staged {
    pub fn new(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let write_to = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            write(&mut out).and_then(|()| out.flush())
        };
        let target = follow_links(path)?;
        if let Some(mut stream) = open_stream(&target)? {
            return match write_to(&mut stream) {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
                _ => Ok(Self(None)),
            };
        }
        let permissions = target.metadata().ok().map(|existing| existing.permissions());
        if let Some(permissions) = &permissions {
            // Renaming asks only the folder's leave.
            File::options().append(true).open(&target)?;
            if permissions.readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
        }
        let mut paths = unfinished();
        // Made like any new file, since a temporary one would be readable only by its owner.
        let made = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |path| File::create_new(path));
        let (mut file, temporary) = made?.into_parts();
        paths.insert(temporary.to_path_buf());
        drop(paths);
        let staged = Self(Some((temporary, target)));
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        write_to(&mut file).map(|()| staged)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let Some((temporary, target)) = self.0.take() else { return Ok(()) };
        let mut paths = unfinished();
        paths.remove(&*temporary);
        temporary.persist(target).map_err(|failure| failure.error)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some((temporary, _)) = &self.0 {
            unfinished().remove(&**temporary);
        }
    }
}

/// Whether the path stands for a file that the process has open, as `/dev/stdout` does.
fn is_descriptor(path: &Path) -> bool {
    path.parent()
        .is_some_and(|folder| folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd")))
}

/// Where the links from `path` end, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        let folder = folder.canonicalize()?;
        path = folder.join(name);
        match path.read_link() {
            Ok(next) if !is_descriptor(&path) => path = folder.join(next),
            _ => return Ok(path),
        }
    }
    Err(ErrorKind::InvalidFilename.into())
}

/// A device, a pipe or an open file, which is added to and never replaced.
fn open_stream(path: &Path) -> io::Result<Option<Box<dyn Write>>> {
    if is_descriptor(path) {
        // Opening these anew would lose the place that the shell shares with other programs.
        if path.ends_with("1") {
            return Ok(Some(Box::new(io::stdout())));
        }
        if path.ends_with("2") {
            return Ok(Some(Box::new(io::stderr())));
        }
    } else if path.metadata().ok().is_none_or(|existing| existing.is_file()) {
        return Ok(None);
    }
    Ok(Some(Box::new(File::options().append(true).open(path)?)))
}
