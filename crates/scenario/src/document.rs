//! A scenario's TOML with its overrides, which knows where each value came from.

use crate::source::{Excerpt, Result, ScenarioError, Source};
use crate::{overrides, wording};
use rescuesim_settings::{FORMAT_VERSION, Fault, Settings};
use serde::Deserialize;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

pub(crate) type Value<'a> = Spanned<DeValue<'a>>;

pub(crate) struct Document<'a> {
    /// The file and then each override, with where its spans start: they lie end to end.
    sources: Vec<(usize, &'a Source)>,
    folder: &'a Path,
    root: Value<'a>,
}

impl<'a> Document<'a> {
    /// `base` is TOML for what the file leaves out. Its values have empty spans.
    pub fn parse(
        file: &'a Source,
        base: &'a str,
        arguments: impl IntoIterator<Item = &'a Source>,
        folder: &'a Path,
    ) -> Result<Self> {
        let table = DeTable::parse(&file.text).map_err(|error| {
            let excerpt = file.at(error.span().unwrap_or_default());
            excerpt.refuse(format!("this is not TOML: {}", error.message()), wording::TOML_SYNTAX)
        })?;
        let mut root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let base = DeTable::parse(base).expect("we wrote it").into_inner();
        let base = overrides::respanned(Spanned::new(0..0, DeValue::Table(base)), &|_| 0);
        overrides::underlay(&mut root, base);
        let (mut sources, mut start) = (vec![(0, file)], file.text.len() + 1);
        for argument in arguments {
            overrides::apply(&mut root, argument, start)?;
            sources.push((start, argument));
            start += argument.text.len() + 1;
        }
        let document = Self { sources, folder, root };
        document.check_version()?;
        Ok(document)
    }

    /// One value of a table, ahead of the rest.
    pub fn peek<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>> {
        let value = key.split('.').try_fold(&self.root, |table, name| table.get_ref().get(name));
        let value = value.map(|value| T::deserialize(ValueDeserializer::from(value.clone())));
        value.transpose().map_err(|error| self.explain(&error))
    }

    /// With everything checked that needs no map.
    pub fn settings(&self) -> Result<Settings> {
        let is_not_finite = |_: &Range<usize>, value: &Value| {
            let number = value.get_ref().as_float().map(|number| number.as_str().parse::<f64>());
            matches!(number, Some(Ok(number)) if !number.is_finite())
        };
        if let Some(key) = find(&self.root, &is_not_finite) {
            return Err(self.refuse(&key, format!("`{key}` is not finite"), "give a plain number"));
        }
        let settings = Settings::deserialize(ValueDeserializer::from(self.root.clone()));
        let settings = settings.map_err(|error| self.explain(&error))?;
        settings.check().map_err(|fault| self.report(fault))?;
        Ok(settings)
    }

    /// Comes first, as a newer format may well have keys that we do not know.
    fn check_version(&self) -> Result<()> {
        let version = self.root.get_ref().get("version").cloned();
        match version.map(|value| u32::deserialize(ValueDeserializer::from(value))) {
            Some(Ok(version)) if version > FORMAT_VERSION => {
                Settings { version, ..Settings::default() }.check().map_err(|f| self.report(f))
            }
            _ => Ok(()),
        }
    }

    fn explain(&self, error: &toml::de::Error) -> ScenarioError {
        let span = error.span().unwrap_or_default();
        let key = find(&self.root, &|name, value| *name == span || value.span() == span);
        let (problem, remedy) = wording::explain(error.message(), &key.unwrap_or_default());
        self.excerpt(span).refuse(problem, remedy)
    }

    /// The value of a dotted key or, if that is left out, the nearest table around it.
    pub fn at(&self, key: &str) -> Excerpt<'a> {
        let (mut value, mut span) = (&self.root, 0..0);
        for part in key.split('.') {
            let inner = match part.parse::<usize>() {
                Ok(index) => value.get_ref().get(index),
                Err(_) => value.get_ref().get(part),
            };
            let Some(inner) = inner else { break };
            value = inner;
            span = if value.span().is_empty() { span } else { value.span() };
        }
        self.excerpt(span)
    }

    fn excerpt(&self, span: Range<usize>) -> Excerpt<'a> {
        let (start, source) = self.sources[self.sources.partition_point(|s| s.0 <= span.start) - 1];
        source.at(span.start - start..span.end - start)
    }

    pub fn refuse(&self, key: &str, problem: impl Display, remedy: impl Display) -> ScenarioError {
        self.at(key).refuse(problem, remedy)
    }

    pub fn report(&self, fault: Fault) -> ScenarioError {
        self.refuse(&fault.key, fault.problem, fault.remedy)
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.join(path)
    }

    /// Reads the file that `key` names.
    pub fn read(&self, key: &str, path: impl AsRef<Path>) -> Result<Source> {
        Source::read(&self.path(path), |problem, remedy| self.refuse(key, problem, remedy))
    }
}

/// The dotted key of the innermost value that passes `test`, which also gets its name's span.
fn find(within: &Value, test: &impl Fn(&Range<usize>, &Value) -> bool) -> Option<String> {
    let visit = |name: &dyn Display, span: Range<usize>, value: &Value| match find(value, test) {
        Some(rest) => Some(format!("{name}.{rest}")),
        None => test(&span, value).then(|| name.to_string()),
    };
    match within.get_ref() {
        DeValue::Table(table) => {
            table.iter().find_map(|(name, value)| visit(name.get_ref(), name.span(), value))
        }
        DeValue::Array(list) => {
            list.iter().enumerate().find_map(|(index, value)| visit(&index, value.span(), value))
        }
        _ => None,
    }
}
