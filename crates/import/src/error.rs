use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = ImportError> = std::result::Result<T, E>;

/// Bad input. It names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ImportError(pub String);

impl ImportError {
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

impl From<rescuesim_scenario::ScenarioError> for ImportError {
    fn from(error: rescuesim_scenario::ScenarioError) -> Self {
        Self(error.to_string().trim_start_matches("error: ").into())
    }
}
