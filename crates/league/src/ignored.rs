//! Names the keys of a config that have no effect here, in few words.

use crate::keys::Keys;
use std::collections::{BTreeMap, BTreeSet};

/// Starts of the keys that wire up the Java server, or that it does not act on either.
const PLUMBING: [&str; 21] = [
    "generator.",
    "gis.map.dir",
    "kernel.agents.auto",
    "kernel.agents.registrar",
    "kernel.commandcollectors",
    "kernel.commandfilters",
    "kernel.gis.",
    "kernel.host",
    "kernel.logname",
    "kernel.port",
    "kernel.simulators.",
    "kernel.ui.",
    "kernel.viewers.",
    "loadabletypes.",
    "log.",
    "misc.injury.fire.",
    "perception.standard.",
    "scenario.human.",
    "score.standard.",
    "view.",
    "viewer.",
];
/// Classes that do what we do.
const CLASSES: [&str; 3] =
    [".TimestepTerminationCondition", ".LineOfSightPerception", ".ChannelCommunicationModel"];
/// More names than this under one first word are counted instead, and so are further first words.
const MOST_NAMES: usize = 8;

fn is_inert(key: &str, value: &str) -> bool {
    let spares_whole_buildings = key.contains(".none.") && value.parse() == Ok(0.0);
    spares_whole_buildings
        || key.ends_with(".p-none")
        || PLUMBING.iter().any(|start| key.starts_with(start))
        || CLASSES.iter().any(|class| value.ends_with(class))
}

/// `None` if every key was used.
pub(crate) fn describe(keys: &Keys) -> Option<String> {
    let unused = keys.config.settings.iter().filter(|(key, _)| !keys.used.contains(key.as_str()));
    let (inert, unused): (Vec<_>, Vec<_>) = unused.partition(|(key, s)| is_inert(key, &s.value));
    let mut families = BTreeMap::<_, Vec<&str>>::new();
    for (key, _) in unused {
        families.entry(key.split('.').next()?).or_default().push(key);
    }
    let named = families.iter().take(MOST_NAMES);
    let mut parts: Vec<_> = named.map(|(word, family)| name_family(word, family, keys)).collect();
    let further: usize = families.values().skip(MOST_NAMES).map(Vec::len).sum();
    parts.extend((further > 0).then(|| format!("{further} further keys")));
    let and = if parts.is_empty() { "" } else { "and " };
    let rest = "of the keys that wire up the Java server or do nothing there";
    parts.extend((!inert.is_empty()).then(|| format!("{and}{} {rest}", inert.len())));
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn name_family(word: &str, family: &[&str], keys: &Keys) -> String {
    let shortest = |&key: &&str| {
        let mut starts = key.match_indices('.').map(|(dot, _)| &key[..=dot]);
        let is_unused = |&start: &&str| {
            keys.used.range(start..).next().is_none_or(|used| !used.starts_with(start))
        };
        let start = starts.find(is_unused).filter(|_| family.len() > 1);
        start.map_or(key.into(), |start| format!("{start}*"))
    };
    let names: BTreeSet<String> = family.iter().map(shortest).collect();
    match names.len() {
        ..=MOST_NAMES => Vec::from_iter(names).join(", "),
        _ => format!("{} of {word}.*", family.len()),
    }
}
