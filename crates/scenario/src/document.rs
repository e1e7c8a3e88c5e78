//! A scenario's TOML with its overrides, which knows where each value came from.

use crate::source::{Excerpt, Result, ScenarioError, Source};
use crate::wording;
use rescuesim_settings::{FORMAT_VERSION, Fault, Settings};
use serde::Deserialize;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue, ValueDeserializer};

const MAX_KEY_PARTS: usize = 16;

type Value<'a> = Spanned<DeValue<'a>>;

pub(crate) struct Document<'a> {
    file: &'a Source,
    /// What the nth one sets has the empty span that lies n + 1 bytes past the file's end.
    overrides: &'a [Source],
    folder: &'a Path,
    root: Value<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a Source, overrides: &'a [Source], folder: &'a Path) -> Result<Self> {
        let table = DeTable::parse(&file.text).map_err(|error| {
            let excerpt = file.at(error.span().unwrap_or_default());
            excerpt.refuse(format!("this is not TOML: {}", error.message()), wording::TOML_SYNTAX)
        })?;
        let mut root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        for (index, argument) in overrides.iter().enumerate() {
            let mark = file.text.len() + 1 + index;
            set(&mut root, argument, &(mark..mark))?;
        }
        Ok(Self { file, overrides, folder, root })
    }

    /// With everything checked that needs no map.
    pub fn settings(&self) -> Result<Settings> {
        self.check_version()?;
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
        let mut value = &self.root;
        for part in key.split('.') {
            let inner = match part.parse::<usize>() {
                Ok(index) => value.get_ref().get(index),
                Err(_) => value.get_ref().get(part),
            };
            let Some(inner) = inner else { break };
            value = inner;
        }
        self.excerpt(value.span())
    }

    fn excerpt(&self, span: Range<usize>) -> Excerpt<'a> {
        match span.start.checked_sub(self.file.text.len() + 1) {
            Some(index) => self.overrides[index].whole(),
            None => self.file.at(span),
        }
    }

    pub fn refuse(&self, key: &str, problem: impl Display, remedy: impl Display) -> ScenarioError {
        self.at(key).refuse(problem, remedy)
    }

    pub fn report(&self, fault: Fault) -> ScenarioError {
        self.refuse(&fault.key, fault.problem, fault.remedy)
    }

    /// Reads the file that `key` names.
    pub fn read(&self, key: &str, path: impl AsRef<Path>) -> Result<Source> {
        let path = self.folder.join(path);
        Source::read(&path, |problem, remedy| self.refuse(key, problem, remedy))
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

/// Applies KEY=VALUE. Tables are made on the way, and the index after a list's last adds to it.
fn set<'a>(root: &mut Value<'a>, argument: &'a Source, span: &Range<usize>) -> Result<()> {
    let refuse = |problem: String, remedy: String| argument.whole().refuse(problem, remedy);
    let Some((key, text)) = argument.text.split_once('=') else {
        return Err(refuse("this sets nothing".into(), "write KEY=VALUE, as in seed=7".into()));
    };
    let (parts, text): (Vec<_>, _) = (key.split('.').map(str::trim).collect(), text.trim());
    if parts.len() > MAX_KEY_PARTS {
        return Err(refuse("no key lies this deep".into(), "write one like group.0.count".into()));
    }
    let mut slot = root;
    for (depth, &part) in parts.iter().enumerate() {
        let next_is_index = parts.get(depth + 1).is_some_and(|next| next.parse::<usize>().is_ok());
        let empty = match next_is_index {
            true => DeValue::Array(DeArray::new()),
            false => DeValue::Table(DeTable::new()),
        };
        let (empty, outer) = (Spanned::new(span.clone(), empty), parts[..depth].join("."));
        slot = match slot.get_mut() {
            DeValue::Table(table) => {
                table.entry(Spanned::new(span.clone(), part.into())).or_insert(empty)
            }
            DeValue::Array(list) => {
                let length = list.len();
                let index = part.parse::<usize>().ok().filter(|&index| index <= length);
                let index = index.ok_or_else(|| {
                    let problem = format!("`{outer}` is a list of {length}, and has no `{part}`");
                    let remedy = format!("count from `{outer}.0`; `{outer}.{length}` adds one");
                    refuse(problem, remedy)
                })?;
                if index == length {
                    list.push(empty);
                }
                &mut list.as_mut()[index]
            }
            _ => {
                let problem = format!("`{outer}` is a single value, and has no `{part}`");
                return Err(refuse(problem, format!("write {outer}=VALUE")));
            }
        };
    }
    // A shell eats quotes, so whatever is not TOML counts as text.
    let value = DeValue::parse(text).map_or(DeValue::String(text.into()), Spanned::into_inner);
    *slot = marked(value, span);
    Ok(())
}

/// Gives `span` to the value and to everything in it.
fn marked<'a>(value: DeValue<'a>, span: &Range<usize>) -> Value<'a> {
    let mark = |value: Value<'a>| marked(value.into_inner(), span);
    let value = match value {
        DeValue::Array(list) => DeValue::Array(list.into_iter().map(mark).collect()),
        DeValue::Table(table) => {
            let entries = table
                .into_iter()
                .map(|(name, value)| (Spanned::new(span.clone(), name.into_inner()), mark(value)));
            DeValue::Table(entries.collect())
        }
        single => single,
    };
    Spanned::new(span.clone(), value)
}
