//! Arguments of `--set`, written into the document as if they had stood in the file.

use crate::document::Value;
use crate::source::{Result, Source};
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

const MAX_KEY_PARTS: usize = 16;

/// Applies KEY=VALUE, whose spans count from `start`. Tables are made on the way, and the index
/// after a list's last adds to it.
pub(crate) fn apply<'a>(root: &mut Value<'a>, argument: &'a Source, start: usize) -> Result<()> {
    let refuse = |problem: &str, remedy: &str| argument.whole().refuse(problem, remedy);
    let Some((key, text)) = argument.text.split_once('=') else {
        return Err(refuse("this sets nothing", "write KEY=VALUE, as in seed=7"));
    };
    let parts: Vec<_> = key.split('.').collect();
    if parts.len() > MAX_KEY_PARTS {
        return Err(refuse("no key lies this deep", "write one like group.0.count"));
    }
    let (mut slot, mut start) = (root, start);
    for (depth, part) in parts.iter().enumerate() {
        let empty = match parts.get(depth + 1).map(|next| next.parse::<usize>()) {
            Some(Ok(_)) => DeValue::Array(DeArray::new()),
            _ => DeValue::Table(DeTable::new()),
        };
        let empty = Spanned::new(start..start + part.len(), empty);
        slot = enter(slot, &parts[..depth].join("."), part.trim(), empty)
            .map_err(|(problem, remedy)| refuse(&problem, &remedy))?;
        start += part.len() + 1;
    }
    start += text.len() - text.trim_start().len();
    // A shell eats quotes, so whatever is not TOML counts as text.
    let text = text.trim();
    let unquoted = Spanned::new(0..text.len(), DeValue::String(text.into()));
    *slot = respanned(DeValue::parse(text).unwrap_or(unquoted), &|at| at + start);
    Ok(())
}

/// The entry `name` of the value at `key`, which starts as `empty`. Or else a problem and a remedy.
fn enter<'v, 'a>(
    value: &'v mut Value<'a>,
    key: &str,
    name: &'a str,
    empty: Value<'a>,
) -> Result<&'v mut Value<'a>, (String, String)> {
    match value.get_mut() {
        DeValue::Table(table) => {
            Ok(table.entry(Spanned::new(empty.span(), name.into())).or_insert(empty))
        }
        DeValue::Array(list) => {
            let (length, index) = (list.len(), name.parse::<usize>().ok());
            if index == Some(length) {
                list.push(empty);
            }
            index.and_then(|index| list.as_mut().get_mut(index)).ok_or_else(|| {
                let problem = format!("`{key}` is a list of {length}, and has no `{name}`");
                (problem, format!("count from `{key}.0`; `{key}.{length}` adds one"))
            })
        }
        _ => {
            let problem = format!("`{key}` is a single value, and has no `{name}`");
            Err((problem, format!("write {key}=VALUE")))
        }
    }
}

/// With `moved` applied to both ends of every span.
pub(crate) fn respanned<'a>(value: Value<'a>, moved: &impl Fn(usize) -> usize) -> Value<'a> {
    let shift = |span: Range<usize>| moved(span.start)..moved(span.end);
    let span = shift(value.span());
    let value = match value.into_inner() {
        DeValue::Array(list) => {
            DeValue::Array(list.into_iter().map(|value| respanned(value, moved)).collect())
        }
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(name, value)| {
                (Spanned::new(shift(name.span()), name.into_inner()), respanned(value, moved))
            });
            DeValue::Table(entries.collect())
        }
        single => single,
    };
    Spanned::new(span, value)
}

/// Adds to `own` what only `base` has. Tables are merged, whereas a list counts as one value.
pub(crate) fn underlay<'a>(own: &mut Value<'a>, base: Value<'a>) {
    let (DeValue::Table(own), DeValue::Table(base)) = (own.get_mut(), base.into_inner()) else {
        return;
    };
    for (name, value) in base {
        match own.get_mut(name.get_ref().as_ref()) {
            Some(given) => underlay(given, value),
            None => _ = own.insert(name, value),
        }
    }
}
