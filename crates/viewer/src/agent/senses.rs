//! A lone agent's perception, unpacked for the page.

use super::hex;
use crate::inspect::cell;
use rescuesim_proto::{Message, Perception, Schema, Sighting};
use rescuesim_world::packed::{lists, size_of_value, unpack};
use serde_json::{Map, Value, json};

pub fn seen(perception: &Perception, schema: &Schema) -> Map<String, Value> {
    perception.seen.iter().map(|it| (it.table.clone(), rows(it, schema).into())).collect()
}

pub fn rows(sighting: &Sighting, schema: &Schema) -> Vec<Value> {
    let mut rows = vec![Map::new(); unpack::<u32>(&sighting.ids).len()];
    for spec in schema.columns.iter().filter(|spec| spec.table == sighting.table) {
        let Some(bytes) = sighting.columns.get(&spec.name) else { continue };
        let values: Vec<&[u8]> = match spec.width as usize {
            0 => lists(spec.r#type(), bytes).collect(),
            width => bytes.chunks_exact(width * size_of_value(spec.r#type())).collect(),
        };
        for (row, value) in rows.iter_mut().zip(values) {
            row.insert(spec.name.clone(), cell(spec, value));
        }
    }
    // Last, since a simulator may have a column of that name.
    for (row, id) in rows.iter_mut().zip(unpack::<u32>(&sighting.ids)) {
        row.insert("id".into(), id.into());
    }
    rows.into_iter().map(Value::Object).collect()
}

/// Those that it notices.
pub fn smells(perception: &Perception, schema: &Schema) -> Vec<Value> {
    let smells = perception.smells.iter().filter_map(|smell| {
        let [level, x, y] = unpack::<[f32; 3]>(&smell.readings).find(|it| it[0] > 0.0)?;
        let layer = schema.layers.iter().find(|layer| layer.name == smell.layer)?;
        Some(json!({ "layer": layer.name, "unit": layer.unit, "level": level, "gradient": [x, y] }))
    });
    smells.collect()
}

pub fn heard(messages: &[(Message, bool)]) -> Vec<Value> {
    let describe = |(Message { sender, channel, data }, is_voice): &(Message, bool)| {
        let is_legible = |text: &&str| !(text.is_empty() || text.contains(char::is_control));
        json!({
            "sender": sender,
            "channel": channel,
            "voice": is_voice,
            "bytes": data.len(),
            "hex": hex(data),
            "text": str::from_utf8(data).ok().filter(is_legible),
        })
    };
    messages.iter().map(describe).collect()
}
