//! The parts of the schema that a simulator and a team may know.

use rescuesim_proto::{ColumnSpec, Schema, Subscription, Visibility};
use std::collections::BTreeSet;

/// The part of the world that one simulator keeps a copy of.
pub(crate) fn simulator_view(
    schema: &Schema,
    simulator: &str,
    subscription: &Subscription,
) -> Schema {
    let mut view = schema.clone();
    let (reads, layers) = (columns_read([subscription]), BTreeSet::from_iter(&subscription.layers));
    view.columns.retain(|column| column.owner == simulator || reads(column));
    view.layers.retain(|layer| layer.owner == simulator || layers.contains(&layer.name));
    let of_columns = view.columns.iter().map(|column| &column.table);
    let tables = BTreeSet::from_iter(of_columns.chain(&subscription.tables));
    view.tables.retain(|table| table.owner == simulator || tables.contains(&table.name));
    view
}

/// What the agents of a team may know of the schema.
pub(crate) fn agent_view(schema: &Schema, team: u8) -> Schema {
    let mut view = Schema { contributions: Vec::new(), ..schema.clone() };
    view.columns.retain(|column| {
        column.visibility() != Visibility::Unspecified && is_open_to(team, column.team)
    });
    view.layers.retain(|layer| layer.smell_threshold > 0.0 && is_open_to(team, layer.team));
    // An owner may be named after a layer that is private.
    view.tables.iter_mut().for_each(|table| table.owner.clear());
    view
}

/// `private_to` is the `team` of a layer or a column.
pub(crate) fn is_open_to(team: u8, private_to: u32) -> bool {
    private_to == 0 || private_to == u32::from(team)
}

pub(super) fn columns_read<'a>(
    subscriptions: impl IntoIterator<Item = &'a Subscription>,
) -> impl Fn(&ColumnSpec) -> bool {
    let names = subscriptions.into_iter().flat_map(|subscription| &subscription.columns);
    let names = BTreeSet::from_iter(names.map(|name| (&name.table, &name.column)));
    move |column| names.contains(&(&column.table, &column.name))
}
