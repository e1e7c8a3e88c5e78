//! Puts serde's complaints in a scenario writer's terms.

use rescuesim_settings::suggest;

pub(crate) const TOML_SYNTAX: &str =
    "write each `key = value` once, with text and times in quotes, as in duration = \"30s\"";

const TOP_LEVEL_KEYS: [&str; 7] =
    ["version", "rules", "score", "duration", "cycle", "until", "seed"];

/// The problem and the remedy for a `message` about the value at `key`.
pub(crate) fn explain(message: &str, key: &str) -> (String, String) {
    let (found, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let name = quoted(found).next().unwrap_or_default();
    if found.starts_with("unknown field") {
        let remedy = match TOP_LEVEL_KEYS.contains(&name) {
            true => format!("`{name}` is a top-level key: move it above the first [table]"),
            false => suggest(name, quoted(expected)),
        };
        (format!("unknown key `{name}`"), remedy)
    } else if found.starts_with("unknown variant") {
        (format!("`{key}` cannot be \"{name}\""), suggest(name, quoted(expected)))
    } else if found.starts_with("missing field") {
        (format!("`{key}` has no `{name}`"), format!("add `{name} = ...` to it"))
    } else if let Some(length) = found.strip_prefix("invalid length ") {
        (format!("`{key}` is a list of {length}"), format!("give {}", wanted(expected, key)))
    } else if !expected.is_empty() {
        let value = found.split_once(": ").map_or(found, |(_, value)| value);
        let value = match value {
            "sequence" => "a list".into(),
            "map" => "a table".into(),
            _ => format!("the {}", value.replacen("floating point", "decimal", 1)),
        };
        (format!("`{key}` cannot be {value}"), format!("give {}", wanted(expected, key)))
    } else {
        let (problem, remedy) =
            message.rsplit_once(": ").unwrap_or((message, "give a name in quotes"));
        (format!("`{key}`: {problem}"), remedy.into())
    }
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn wanted(expected: &str, key: &str) -> String {
    match expected {
        "u32" => format!("a whole number from 0 to {}, without quotes", u32::MAX),
        "u64" => format!("a whole number from 0 to {}, without quotes", u64::MAX),
        "f64" => "a number in SI units, without quotes or a unit".into(),
        "a boolean" => "true or false, without quotes".into(),
        "a string" => "text in quotes".into(),
        "a sequence" if key.contains('.') => "a list in square brackets".into(),
        "a sequence" => {
            format!("a list: head each entry with [[{key}]], which --set calls {key}.0")
        }
        _ if expected.starts_with("struct") => "one table of keys".into(),
        _ => expected.into(),
    }
}
