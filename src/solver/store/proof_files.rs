//! The two files of a proof. They get their names only once both are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use crate::solver::api::Error;

pub(in crate::solver) struct ProofFiles {
    pub formula: Pending,
    pub proof: Pending,
}

/// A file that is being written under another name, and is removed unless it is finished.
pub(in crate::solver) struct Pending {
    path: PathBuf,
    partial: PathBuf,
    pub out: BufWriter<File>,
}

impl ProofFiles {
    pub fn create(stem: &Path) -> Result<ProofFiles, Error> {
        Ok(ProofFiles {
            formula: Pending::create(stem, "opb")?,
            proof: Pending::create(stem, "pbp")?,
        })
    }

    pub fn finish(mut self) -> Result<(), Error> {
        for file in [&mut self.formula, &mut self.proof] {
            let synced = file.out.flush().and_then(|()| file.out.get_ref().sync_all());
            synced.map_err(|cause| file.error(cause))?;
        }
        // An earlier proof must never stand beside this formula.
        let _ = fs::remove_file(&self.proof.path);
        for file in [&self.formula, &self.proof] {
            fs::rename(&file.partial, &file.path).map_err(|cause| file.error(cause))?;
        }
        Ok(())
    }
}

impl Pending {
    fn create(stem: &Path, ending: &str) -> Result<Pending, Error> {
        let with = |ending: String| {
            let mut name = stem.as_os_str().to_owned();
            name.push(ending);
            PathBuf::from(name)
        };
        let path = with(format!(".{ending}"));
        if path.is_dir() || is_checkpoint(&path) {
            let what = if path.is_dir() { "folder" } else { "checkpoint" };
            return Err(Error::invalid(format!(
                "{}: the proof would overwrite a {what}",
                path.display()
            )));
        }
        let partial = with(format!(".{ending}.{}.partial", std::process::id()));
        match File::create(&partial) {
            Ok(file) => Ok(Pending { path, partial, out: BufWriter::with_capacity(1 << 16, file) }),
            Err(cause) => Err(Error::Unwritten { path, cause }),
        }
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error::Unwritten { path: self.path.clone(), cause }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.partial);
    }
}

fn is_checkpoint(path: &Path) -> bool {
    const START: &[u8] = b"quadrille ";
    let mut start = [0; START.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == START
}
