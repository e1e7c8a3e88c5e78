//! Joins the simulators' schemas into one, in which everything has a single owner.

use crate::KernelError;
use rescuesim_proto::*;
use rescuesim_world::standard::*;

const MAX_ITEMS: usize = 1024;
const MAX_NAME_BYTES: usize = 64;
const MAX_WIDTH: u32 = 256;
const MAX_HEIGHTS: usize = 64;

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
item!(ContributionSpec, "contribution", contribution => contribution.name.clone());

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
    let columns = schema.columns.iter().map(|column| (&column.table, &column.owner));
    let targets = schema.contributions.iter().filter(|spec| !spec.table.is_empty());
    for (table, owner) in columns.chain(targets.map(|spec| (&spec.table, &spec.owner))) {
        if !schema.tables.iter().any(|spec| spec.name == *table) {
            return Err(refuse(
                owner,
                format!("it needs the table `{table}`, which nobody has registered"),
            ));
        }
    }
    for column in &mut schema.columns {
        let mut others = registrations.iter().filter(|(simulator, _)| *simulator != column.owner);
        let subscribed =
            others.any(|(_, other)| other.subscription.as_ref().is_some_and(|s| reads(s, column)));
        column.subscribed = subscribed;
    }
    Ok(schema)
}

/// The part of the world that one simulator keeps a copy of.
pub(crate) fn simulator_view(
    schema: &Schema,
    simulator: &str,
    subscription: &Subscription,
) -> Schema {
    let mut view = schema.clone();
    view.columns.retain(|column| column.owner == simulator || reads(subscription, column));
    view.layers
        .retain(|layer| layer.owner == simulator || subscription.layers.contains(&layer.name));
    view.tables.retain(|table| {
        let has_column = view.columns.iter().any(|column| column.table == table.name);
        has_column || table.owner == simulator || subscription.tables.contains(&table.name)
    });
    view
}

/// What agents may know of the schema.
pub(crate) fn agent_view(schema: &Schema) -> Schema {
    let mut view = Schema { contributions: Vec::new(), ..schema.clone() };
    view.columns.retain(|column| column.visibility() != Visibility::Unspecified);
    view.layers.retain(|layer| layer.smell_threshold > 0.0);
    view
}

fn reads(subscription: &Subscription, column: &ColumnSpec) -> bool {
    subscription.columns.iter().any(|name| name.table == column.table && name.column == column.name)
}

fn add(schema: &mut Schema, simulator: &str, registration: &Registration) -> Result<(), String> {
    let is_stage =
        |&stage: &i32| Stage::try_from(stage).is_ok_and(|stage| stage != Stage::Unspecified);
    if registration.stages.is_empty() || !registration.stages.iter().all(is_stage) {
        return Err("it must name at least one stage, and only known ones".into());
    }
    let part = registration.schema.clone().unwrap_or_default();
    part.columns.iter().try_for_each(|column| check_column(column, schema))?;
    part.layers.iter().try_for_each(check_layer)?;
    part.commands.iter().try_for_each(check_command)?;
    claim(&mut schema.tables, part.tables, simulator)?;
    claim(&mut schema.columns, part.columns, simulator)?;
    claim(&mut schema.layers, part.layers, simulator)?;
    claim(&mut schema.commands, part.commands, simulator)?;
    claim(&mut schema.contributions, part.contributions, simulator)
}

fn claim<T: Item>(known: &mut Vec<T>, claims: Vec<T>, simulator: &str) -> Result<(), String> {
    if claims.len() > MAX_ITEMS {
        return Err(format!("it has more than {MAX_ITEMS} of the kind {}", T::KIND));
    }
    for mut item in claims {
        let name = item.name();
        if T::KIND != ColumnSpec::KIND {
            check_name(&name)?;
        }
        *item.owner() = simulator.into();
        let Some(earlier) = known.iter_mut().find(|earlier| earlier.name() == name) else {
            known.push(item);
            continue;
        };
        if !earlier.owner().is_empty() {
            return Err(format!(
                "the {} `{name}` already belongs to simulator `{}`",
                T::KIND,
                earlier.owner()
            ));
        }
        *earlier = item;
    }
    Ok(())
}

fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    Err(format!(
        "{name:?} is not a name of 1 to {MAX_NAME_BYTES} letters, digits, `_`, `-` and `.`"
    ))
}

fn check_column(column: &ColumnSpec, known: &Schema) -> Result<(), String> {
    check_name(&column.name)?;
    let name = column.name();
    if column.r#type() == ValueType::Unspecified || column.width > MAX_WIDTH {
        return Err(format!(
            "the column `{name}` needs a type, and a width of at most {MAX_WIDTH}"
        ));
    }
    if column.width == 0 && column.rounding != 0.0 {
        return Err(format!("the column `{name}` holds lists, which cannot be rounded"));
    }
    if !(column.default_value as f32).is_finite() || !is_size(column.rounding) {
        return Err(format!(
            "the column `{name}` needs a finite default, and a rounding of 0 or more"
        ));
    }
    let numbers = [HIT_POINTS, DAMAGE, BURIEDNESS, WATER, RUBBLE].map(|column| column.spec());
    let others = [VELOCITY.spec(), CARRIER.spec(), CALL.spec(), FIERYNESS.spec(), OUTLINE.spec()];
    let standard = [numbers, others].concat();
    match known.columns.iter().chain(&standard).find(|agreed| agreed.name() == name) {
        Some(agreed) if (agreed.r#type, agreed.width) != (column.r#type, column.width) => {
            Err(format!(
                "the column `{name}` must hold {} of {:?} in each row",
                agreed.width,
                agreed.r#type()
            ))
        }
        _ => Ok(()),
    }
}

fn check_layer(layer: &LayerSpec) -> Result<(), String> {
    let (name, heights) = (&layer.name, &layer.heights_m);
    if !(0.01..=10_000.0).contains(&layer.cell_m) {
        return Err(format!(
            "the layer `{name}` has cells of {} m, outside 0.01 to 10000",
            layer.cell_m
        ));
    }
    let ascend =
        heights.iter().all(|height| height.is_finite()) && heights.is_sorted_by(|a, b| a < b);
    if !ascend || !(1..=MAX_HEIGHTS).contains(&heights.len()) {
        return Err(format!(
            "the layer `{name}` needs 1 to {MAX_HEIGHTS} heights in ascending order"
        ));
    }
    if ![layer.extinction, layer.smell_threshold, layer.harmful_above].into_iter().all(is_size) {
        return Err(format!(
            "the layer `{name}` has an extinction or a threshold that is not 0 or more"
        ));
    }
    Ok(())
}

fn check_command(command: &CommandSpec) -> Result<(), String> {
    let is_faulty = |p: &&ParameterSpec| {
        p.r#type() == ParameterType::Unspecified || p.min_length > p.max_length
    };
    command.parameters.iter().find(is_faulty).map_or(Ok(()), |parameter| {
        Err(format!(
            "the parameter `{}` of `{}` needs a type and a range of lengths",
            parameter.name, command.name
        ))
    })
}

fn is_size(value: f64) -> bool {
    value.is_finite() && value >= 0.0
}
