//! Keeping two searches from one checkpoint.
//!
//! Each save replaces the checkpoint's file, so the lock is on a file beside it. The system lets go
//! of the lock when its process ends, so a file that a crash leaves behind holds nothing up.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// The lock at this path, or `None` if someone holds it. On a file system that has no locks,
    /// nobody ever does.
    pub fn take(path: PathBuf) -> io::Result<Option<Lock>> {
        loop {
            // Windows cannot lock a file that is open only for appending.
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                Ok(()) if was_removed(&file, &path) => {}
                Ok(()) | Err(TryLockError::Error(_)) => {
                    return Ok(Some(Lock { path, _file: file }));
                }
            }
        }
    }
}

/// Whether the last holder removed the file after it was opened here.
#[cfg(unix)]
fn was_removed(file: &File, path: &Path) -> bool {
    let number = |data: fs::Metadata| std::os::unix::fs::MetadataExt::ino(&data);
    file.metadata().map(number).is_ok_and(|ours| fs::metadata(path).map(number).ok() != Some(ours))
}

#[cfg(not(unix))]
fn was_removed(_: &File, path: &Path) -> bool {
    !path.exists()
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
