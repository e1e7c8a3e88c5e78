//! Judges a simulator's result before any of it touches the world.

use rescuesim_proto::{
    Contribution, ContributionSpec, Delta, OutcomeStatus, Schema, Stage, StepResult, TableDelta,
};
use rescuesim_world::packed::{pack, unpack};
use rescuesim_world::{Id, World};

const MAX_CONTRIBUTION_ROWS: u32 = 16_777_216;
const MAX_FIGURES: usize = 16_384;

/// What the simulator was asked for.
pub(crate) struct Asked {
    pub cycle: u32,
    pub stage: Stage,
    pub commands: usize,
}

/// Also completes the contributions, with their sender and their missing fields.
pub(crate) fn check(
    world: &World,
    sender: &str,
    asked: &Asked,
    result: &mut StepResult,
) -> Result<(), String> {
    if (result.cycle, result.stage) != (asked.cycle, asked.stage.into()) {
        let (cycle, stage, due) =
            (result.cycle, result.stage().as_str_name(), asked.stage.as_str_name());
        return Err(format!(
            "it is for cycle {cycle}, {stage}, but cycle {}, {due} is due",
            asked.cycle
        ));
    }
    if let Some(delta) = &result.delta {
        world.check(delta).map_err(|error| format!("its delta {error}"))?;
        check_ownership(world, sender, delta)?;
    }
    let has_status =
        result.outcomes.iter().all(|outcome| outcome.status() != OutcomeStatus::Unspecified);
    if result.outcomes.len() != asked.commands || !has_status {
        return Err(format!(
            "it must have an outcome with a status for each of the {} commands",
            asked.commands
        ));
    }
    if result.figures.len() > MAX_FIGURES || result.sleep_until_s.is_nan() {
        return Err(format!("it has more than {MAX_FIGURES} figures, or sleeps until NaN"));
    }
    if let Some((name, value)) = result.figures.iter().find(|(_, value)| !value.is_finite()) {
        return Err(format!("its figure `{name}` is {value}"));
    }
    for contribution in &mut result.contributions {
        let name = contribution.name.clone();
        let spec = route(world.schema(), contribution)?;
        complete(world, spec, contribution)
            .map_err(|fault| format!("its contribution `{name}` {fault}"))?;
        contribution.sender = sender.into();
    }
    Ok(())
}

/// The registration under which a contribution is delivered.
pub(crate) fn route<'a>(
    schema: &'a Schema,
    Contribution { name, subject, .. }: &Contribution,
) -> Result<&'a ContributionSpec, String> {
    let namesakes = || schema.contributions.iter().filter(|spec| spec.name == *name);
    let takes =
        |spec: &&ContributionSpec| spec.subjects.is_empty() || spec.subjects.contains(subject);
    namesakes().find(takes).ok_or_else(|| {
        let known = Vec::from_iter(namesakes().flat_map(|spec| &spec.subjects).map(String::as_str));
        match known.join("`, `").as_str() {
            "" => format!("no simulator accepts its contribution `{name}`"),
            known => {
                format!("its contribution `{name}` is about `{subject}`, not one of `{known}`")
            }
        }
    })
}

pub(crate) fn changes_rows(part: &TableDelta) -> bool {
    !(part.added_ids.is_empty() && part.removed_ids.is_empty())
}

fn check_ownership(world: &World, sender: &str, delta: &Delta) -> Result<(), String> {
    if delta.reset {
        return Err("its delta is a reset, which only the kernel may send".into());
    }
    let schema = world.schema();
    let refuse = |what: String, owner: &str| match owner {
        "" => Err(format!("its delta changes {what}, which belongs to the scenario")),
        _ => Err(format!("its delta changes {what}, which belongs to simulator `{owner}`")),
    };
    for part in &delta.tables {
        let table =
            schema.tables.iter().find(|table| table.name == part.table && table.owner != sender);
        if let Some(table) = table.filter(|_| changes_rows(part)) {
            return refuse(format!("the rows of the table `{}`", table.name), &table.owner);
        }
        let table = world.table(&part.table);
        let written = part.columns.iter().filter_map(|write| table?.column(&write.column));
        if let Some(column) = written.map(|data| &data.spec).find(|spec| spec.owner != sender) {
            return refuse(format!("the column `{}.{}`", column.table, column.name), &column.owner);
        }
    }
    let written = delta.layers.iter().filter_map(|part| world.layer(&part.layer));
    let layer = written.map(|layer| &layer.spec).find(|layer| layer.owner != sender);
    layer.map_or(Ok(()), |layer| refuse(format!("the layer `{}`", layer.name), &layer.owner))
}

fn complete(
    world: &World,
    spec: &ContributionSpec,
    contribution: &mut Contribution,
) -> Result<(), String> {
    if contribution.count > MAX_CONTRIBUTION_ROWS {
        return Err(format!("has more than {MAX_CONTRIBUTION_ROWS} rows"));
    }
    let count = contribution.count as usize;
    let targets = if spec.table.is_empty() { 0 } else { count };
    if contribution.targets.len() != targets * size_of::<Id>() {
        return Err(format!("must have {targets} targets"));
    }
    let table = world.table(&spec.table);
    if let Some(id) =
        unpack(&contribution.targets).find(|&id| table.and_then(|table| table.row_of(id)).is_none())
    {
        return Err(format!("targets id {id}, which `{}` does not have", spec.table));
    }
    if let Some(name) = contribution
        .fields
        .keys()
        .find(|name| !spec.fields.iter().any(|field| field.name == **name))
    {
        return Err(format!("has the unknown field `{name}`"));
    }
    for field in &spec.fields {
        let values = contribution.fields.entry(field.name.clone());
        let values = values.or_insert_with(|| pack(&vec![field.default_value; count]));
        if values.len() != count * size_of::<f32>() {
            return Err(format!("must have {count} values in `{}`", field.name));
        }
        let range = field.min.unwrap_or(f32::MIN)..=field.max.unwrap_or(f32::MAX);
        if let Some(value) =
            unpack::<f32>(values).find(|value| !value.is_finite() || !range.contains(value))
        {
            return Err(format!("has {value} in `{}`, which is out of range", field.name));
        }
    }
    Ok(())
}
