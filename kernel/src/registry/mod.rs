//! Joins the simulators' schemas into one, in which everything has a single owner.

mod checks;
mod views;

pub use checks::check_name;
pub(crate) use views::{agent_view, is_open_to, simulator_view};

use crate::KernelError;
use checks::{check_columns, check_command, check_layer};
use rescuesim_proto::*;
use std::collections::{BTreeMap, BTreeSet};

/// The air needs 148 layers for each of 40 poisons in a cycle of 60 s.
const MAX_ITEMS: usize = 65_536;

/// Something that a simulator can own.
trait Item: Clone {
    const KIND: &str;
    fn name(&self) -> String;
    fn owner(&mut self) -> &mut String;
}

macro_rules! item {
    ($spec:ty, $kind:literal, $item:ident => $name:expr) => {
        impl Item for $spec {
            const KIND: &str = $kind;

            fn name(&self) -> String {
                let $item = self;
                $name
            }

            fn owner(&mut self) -> &mut String {
                &mut self.owner
            }
        }
    };
}
item!(TableSpec, "table", table => table.name.clone());
item!(ColumnSpec, "column", column => format!("{}.{}", column.table, column.name));
item!(LayerSpec, "layer", layer => layer.name.clone());
item!(CommandSpec, "command", command => command.name.clone());

/// Starts from what the scenario supplies.
pub(crate) fn join(
    mut schema: Schema,
    registrations: &[(&str, Registration)],
) -> Result<Schema, KernelError> {
    let refuse = |simulator: &str, reason| KernelError::BadRegistration {
        simulator: simulator.into(),
        reason,
    };
    for (simulator, registration) in registrations {
        add(&mut schema, simulator, registration).map_err(|reason| refuse(simulator, reason))?;
    }
    let tables = BTreeSet::from_iter(schema.tables.iter().map(|spec| &spec.name));
    let columns = schema.columns.iter().map(|column| (&column.table, &column.owner));
    let targets = schema.contributions.iter().filter(|spec| !spec.table.is_empty());
    for (table, owner) in columns.chain(targets.map(|spec| (&spec.table, &spec.owner))) {
        if !tables.contains(table) {
            return Err(refuse(
                owner,
                format!("it needs the table `{table}`, which nobody has registered"),
            ));
        }
    }
    schema.columns.iter_mut().for_each(|column| column.subscribed = false);
    for (simulator, registration) in registrations {
        let reads = views::columns_read(registration.subscription.iter());
        for column in schema.columns.iter_mut().filter(|column| column.owner != *simulator) {
            column.subscribed |= reads(column);
        }
    }
    Ok(schema)
}

fn add(schema: &mut Schema, simulator: &str, registration: &Registration) -> Result<(), String> {
    let is_stage =
        |&stage: &i32| Stage::try_from(stage).is_ok_and(|stage| stage != Stage::Unspecified);
    if registration.stages.is_empty() || !registration.stages.iter().all(is_stage) {
        return Err("it must name at least one stage, and only known ones".into());
    }
    let part = registration.schema.clone().unwrap_or_default();
    check_columns(&part.columns, schema)?;
    part.layers.iter().try_for_each(check_layer)?;
    part.commands.iter().try_for_each(check_command)?;
    claim(&mut schema.tables, part.tables, simulator)?;
    claim(&mut schema.columns, part.columns, simulator)?;
    claim(&mut schema.layers, part.layers, simulator)?;
    claim(&mut schema.commands, part.commands, simulator)?;
    claim_subjects(&mut schema.contributions, part.contributions, simulator)
}

fn claim<T: Item>(known: &mut Vec<T>, claims: Vec<T>, simulator: &str) -> Result<(), String> {
    check_count(&claims, T::KIND)?;
    let mut places: BTreeMap<_, _> = known.iter().map(T::name).zip(0..).collect();
    for mut item in claims {
        let name = item.name();
        if T::KIND != ColumnSpec::KIND {
            check_name(&name)?;
        }
        *item.owner() = simulator.into();
        let Some(&place) = places.get(&name) else {
            places.insert(name, known.len());
            known.push(item);
            continue;
        };
        let owner = known[place].owner();
        if !owner.is_empty() {
            return Err(format!("the {} `{name}` already belongs to simulator `{owner}`", T::KIND));
        }
        known[place] = item;
    }
    Ok(())
}

/// A contribution has an owner for each of its subjects.
fn claim_subjects(
    known: &mut Vec<ContributionSpec>,
    claims: Vec<ContributionSpec>,
    simulator: &str,
) -> Result<(), String> {
    check_count(&claims, "contribution")?;
    let mut namesakes = BTreeMap::<String, Vec<usize>>::new();
    for (place, spec) in known.iter().enumerate() {
        namesakes.entry(spec.name.clone()).or_default().push(place);
    }
    for claim in claims {
        check_name(&claim.name)?;
        let places = namesakes.entry(claim.name.clone()).or_default();
        let wanted = BTreeSet::from_iter(&claim.subjects);
        for ContributionSpec { name, owner, subjects, .. } in places.iter().map(|&at| &known[at]) {
            let about = match subjects.iter().find(|subject| wanted.contains(subject)) {
                Some(subject) => format!(" about `{subject}`"),
                None if wanted.is_empty() || subjects.is_empty() => String::new(),
                None => continue,
            };
            return Err(format!(
                "the contribution `{name}`{about} already belongs to simulator `{owner}`; to share \
                 it, each must list subjects that the other does not"
            ));
        }
        places.push(known.len());
        known.push(ContributionSpec { owner: simulator.into(), ..claim });
    }
    Ok(())
}

fn check_count<T>(claims: &[T], kind: &str) -> Result<(), String> {
    if claims.len() > MAX_ITEMS {
        return Err(format!("it has more than {MAX_ITEMS} of the kind {kind}"));
    }
    Ok(())
}
