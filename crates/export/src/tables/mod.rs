//! A table of the world, or the commands, as Parquet or CSV. Rows leave in batches.

mod commands;
mod csv;
mod field;
mod parquet;
mod state;

pub use commands::commands;
pub use state::{Rows, table};

use crate::extension_of;
use anyhow::{Result, bail};
use field::Field;
use rescuesim_record::output::to_file;
use rescuesim_record::{BadInput, Replay, ScenarioKeys};
use serde_json::{Map, Value, json};
use std::path::Path;

/// A batch is written once it has this many values.
const BATCH_VALUES: usize = 1 << 22;

trait Format {
    fn write(&mut self, fields: &[Field]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// The rows that are yet to be written.
struct Batch<'a> {
    fields: Vec<Field>,
    format: Box<dyn Format + 'a>,
}

impl Batch<'_> {
    /// Call it between rows.
    fn make_room(&mut self) -> Result<()> {
        let values: usize = self.fields.iter().map(Field::weight).sum();
        if values >= BATCH_VALUES { self.write() } else { Ok(()) }
    }

    fn write(&mut self) -> Result<()> {
        if self.fields[0].rows() > 0 {
            self.format.write(&self.fields)?;
        }
        self.fields.iter_mut().for_each(Field::clear);
        Ok(())
    }
}

/// The file's ending says which format it has.
fn write_table(
    replay: &mut Replay,
    path: &Path,
    fields: Vec<Field>,
    has_units_in_headings: bool,
    fill: impl FnOnce(&mut Replay, &mut Batch) -> Result<()>,
) -> Result<()> {
    let is_parquet = match &*extension_of(path) {
        "parquet" => true,
        "csv" | "" => false,
        _ => bail!(BadInput(format!("{} must end in .parquet or .csv", path.display()))),
    };
    let (recording, metadata) = (replay.path().to_owned(), metadata(replay, &fields)?);
    to_file(&recording, path, |file| {
        let format: Box<dyn Format> = match is_parquet {
            true => Box::new(parquet::Parquet::new(file, &fields, &metadata)?),
            false => Box::new(csv::Csv::new(file, &fields, has_units_in_headings)?),
        };
        let mut batch = Batch { fields, format };
        fill(replay, &mut batch)?;
        batch.write()?;
        batch.format.finish()
    })
}

fn metadata(replay: &Replay, fields: &[Field]) -> Result<Value> {
    let (scene, keys) = (replay.scene(), ScenarioKeys::of(replay.scene())?);
    let units = fields.iter().filter(|field| !field.unit.is_empty());
    Ok(json!({
        "units": Map::from_iter(units.map(|field| (field.name.clone(), json!(field.unit)))),
        "projection": keys.projection().map(|projection| projection.to_string()),
        "scenario": scene.name,
        "seed": keys.json["seed"],
        "cycle_s": replay.cycle_s(),
    }))
}

/// The first fields of every table.
fn clock_fields() -> [Field; 2] {
    [Field::whole("cycle", ""), Field::double("time_s", "s")]
}
