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
    /// What is on the map, but may need its user's eye.
    pub flagged: BTreeMap<&'static str, Vec<String>>,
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

    pub fn flag(&mut self, what: &'static str, which: impl Display) {
        self.flagged.entry(what).or_default().push(which.to_string());
    }

    /// With counts alone.
    pub fn summary(&self) -> String {
        let mut lines = self.findings.clone();
        for (title, section) in self.sections().filter(|(_, section)| !section.is_empty()) {
            lines.push(format!("{title}:"));
            lines.extend(section.iter().map(|(what, all)| format!("{:>8} {what}", all.len())));
        }
        lines.join("\n") + "\n"
    }

    /// The summary, and then every thing by name.
    pub fn in_full(&self) -> String {
        let lists = self.sections().flat_map(|(title, section)| {
            section
                .iter()
                .map(move |(what, all)| format!("\n{title}: {what}\n  {}\n", all.join("\n  ")))
        });
        self.summary() + &String::from_iter(lists)
    }

    fn sections(&self) -> impl Iterator<Item = (&str, &BTreeMap<&'static str, Vec<String>>)> {
        [("Repaired", &self.repaired), ("Dropped", &self.dropped), ("To look at", &self.flagged)]
            .into_iter()
    }
}
