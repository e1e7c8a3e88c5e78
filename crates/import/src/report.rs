//! What an import found, repaired and dropped.

use std::collections::BTreeMap;
use std::fmt::Display;

#[derive(Debug, Default)]
pub struct Report {
    /// Lines and tables that are printed as they are.
    pub findings: Vec<String>,
    /// By what was wrong, the things that it was wrong with.
    pub repaired: BTreeMap<&'static str, Vec<String>>,
    pub dropped: BTreeMap<&'static str, Vec<String>>,
}

impl Report {
    pub fn find(&mut self, finding: impl Display) {
        self.findings.push(finding.to_string());
    }

    /// `what` reads on from a count, as in `buildings that crossed themselves`.
    pub fn repair(&mut self, what: &'static str, which: impl Display) {
        self.repaired.entry(what).or_default().push(which.to_string());
    }

    pub fn drop(&mut self, what: &'static str, which: impl Display) {
        self.dropped.entry(what).or_default().push(which.to_string());
    }
}
