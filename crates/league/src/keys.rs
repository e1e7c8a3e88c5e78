//! A config's values by type, with a record of which were asked for.

use crate::{Config, ConfigError};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

const MAX_REFERENCES: usize = 32;

pub(crate) type Result<T> = std::result::Result<T, ConfigError>;

pub(crate) struct Keys<'a> {
    pub config: &'a Config,
    pub used: BTreeSet<&'a str>,
}

impl<'a> Keys<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, used: BTreeSet::new() }
    }

    pub fn refuse(&self, key: &str, problem: impl Display, remedy: impl Display) -> ConfigError {
        let place = self.config.settings.get(key).map(|setting| &setting.place);
        ConfigError::new(place, problem, remedy)
    }

    fn unexpanded(&mut self, key: &str) -> Option<&'a str> {
        let (key, setting) = self.config.settings.get_key_value(key)?;
        self.used.insert(key);
        Some(&setting.value)
    }

    /// With each `${key}` and `${key:default}` filled in.
    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        let Some(mut text) = self.unexpanded(key).map(String::from) else { return Ok(None) };
        for _ in 0..=MAX_REFERENCES {
            let parts =
                text.rsplit_once("${").and_then(|(a, rest)| Some((a, rest.split_once('}')?)));
            let Some((before, (reference, after))) = parts else { return Ok(Some(text)) };
            let (name, default) = reference.split_once(':').unzip();
            let name = name.unwrap_or(reference);
            let value = self.unexpanded(name).or(default).ok_or_else(|| {
                let remedy = format!("set it, or give a default as in ${{{name}:1}}");
                self.refuse(key, format!("`{key}` refers to `{name}`, which is not set"), remedy)
            })?;
            text = format!("{before}{value}{after}");
        }
        let problem = format!("`{key}` leads through over {MAX_REFERENCES} references");
        Err(self.refuse(key, problem, "remove the one that makes a loop"))
    }

    /// `wanted` tells the user what `parse` accepts.
    pub fn parsed<T>(
        &mut self,
        key: &str,
        wanted: impl Display,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let refuse =
            || self.refuse(key, format!("`{key}` is \"{text}\""), format!("give {wanted}"));
        parse(&text).map(Some).ok_or_else(refuse)
    }

    pub fn number(&mut self, key: &str) -> Result<Option<f64>> {
        let parse = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        self.parsed(key, "one number with a decimal point and no unit, such as 0.25", parse)
    }

    pub fn whole(&mut self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let wanted = format!("one whole number from {} to {}", range.start(), range.end());
        self.parsed(key, wanted, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    pub fn count(&mut self, key: &str) -> Result<Option<u32>> {
        self.whole(key, 0..=i32::MAX as u32)
    }

    pub fn flag(&mut self, key: &str) -> Result<Option<bool>> {
        self.parsed(key, "true or false", |text| match &*text.to_lowercase() {
            "true" | "t" | "yes" | "y" | "1" => Some(true),
            "false" | "f" | "no" | "n" | "0" | "off" => Some(false),
            _ => None,
        })
    }
}
