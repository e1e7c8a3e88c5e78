//! What is wrong with a setting, and how to put it right.

use crate::Seconds;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

const MAX_TIME_S: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Where the value stands, as `--set` names it: `release.0.rate`.
    pub key: String,
    pub problem: String,
    pub remedy: String,
}

impl Fault {
    pub fn new(key: impl Display, problem: impl Display, remedy: impl Display) -> Self {
        Self { key: key.to_string(), problem: problem.to_string(), remedy: remedy.to_string() }
    }

    /// Refuses a value outside `range`, NaN included.
    pub fn unless_within(
        key: impl Display,
        value: f64,
        range: RangeInclusive<f64>,
        unit: &str,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let remedy = format!("give a value from {} to {} {unit}", range.start(), range.end());
        Err(Self::new(
            &key,
            format!("`{key}` is {value}, which is out of range"),
            remedy.trim_end(),
        ))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.problem, self.remedy)
    }
}

impl std::error::Error for Fault {}

/// A remedy for a name that is not among `known`: the nearest one, or else all of them.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.7;
    const MOST_LISTED: usize = 24;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro(&unknown.to_lowercase(), &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= LEAST_LIKENESS => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) if known.len() > MOST_LISTED => {
            format!("choose from `{}` and the rest", known[..MOST_LISTED].join("`, `"))
        }
        Some(_) => format!("choose from `{}`", known.join("`, `")),
        None => "there are none to choose from".into(),
    }
}

pub(crate) fn check_count(list: &str, count: usize, most: usize) -> Result<(), Fault> {
    if count > most {
        let problem = format!("the scenario has {count} of [[{list}]]");
        return Err(Fault::new(list, problem, format!("give at most {most}")));
    }
    Ok(())
}

pub(crate) fn check_given(
    key: impl Display,
    value: Option<f64>,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Result<(), Fault> {
    value.map_or(Ok(()), |value| Fault::unless_within(key, value, range, unit))
}

/// For the numbers of a list, each under its own key.
pub(crate) fn check_each(
    key: impl Display,
    values: &[f64],
    range: RangeInclusive<f64>,
    unit: &str,
) -> Result<(), Fault> {
    let check = |(index, &value)| {
        Fault::unless_within(format!("{key}.{index}"), value, range.clone(), unit)
    };
    values.iter().enumerate().try_for_each(check)
}

pub(crate) fn check_time(key: String, time: Option<Seconds>, least_s: f64) -> Result<(), Fault> {
    check_given(key, time.map(|time| time.0), least_s..=MAX_TIME_S, "s")
}

/// For names that end up in the schema or in file names.
pub(crate) fn check_name(key: &str, name: &str, thing: &str, longest: usize) -> Result<(), Fault> {
    let fits = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    if (1..=longest).contains(&name.len()) && name.chars().all(fits) {
        return Ok(());
    }
    let remedy = format!("use 1 to {longest} letters, digits, `-` and `_`");
    Err(Fault::new(key, format!("\"{name}\" cannot name {thing}"), remedy))
}
