//! A table of the world: a row for each of its rows in each cycle.

use super::field::{Field, Values};
use super::{Batch, clock_fields, write_table};
use crate::Moment;
use anyhow::{Result, bail};
use glam::DVec2;
use rescuesim_proto::{ColumnSpec, ValueType};
use rescuesim_record::{BadInput, Replay, value_names};
use rescuesim_settings::suggest;
use rescuesim_world::packed::{COUNT_BYTES, unpack};
use rescuesim_world::standard::{VESSEL_SUBSTANCE, VESSELS};
use rescuesim_world::{ColumnData, Table, Value, World};
use std::{iter, ops::Range, path::Path};

/// In any table, a column of one of these names that is in metres holds points of the map.
const POINTS: [&str; 5] = ["position", "origin", "valve", "outline", "track"];
/// With two values these are an x and a y.
const PAIRS: [&str; 6] = ["position", "origin", "valve", "velocity", "direction", "size"];
/// So that a batch stays small in a table of millions.
const ROWS_AT_ONCE: usize = 4096;

/// What to export of a table.
pub struct Rows {
    /// Without one, the start and every cycle.
    pub moment: Option<Moment>,
    /// Empty for all.
    pub columns: Vec<String>,
    pub has_units_in_headings: bool,
}

/// How a field comes from a column.
struct Source {
    column: String,
    /// To add to the values of a row in turn.
    offsets: [f64; 2],
    form: Form,
}

enum Form {
    /// The one at this place in the row.
    Number(usize),
    List,
    /// By value.
    Names(Vec<&'static str>),
    Letters,
}

pub fn table(replay: &mut Replay, name: &str, rows: Rows, path: &Path) -> Result<()> {
    let (table, origin) = (table_named(replay.world(), name)?, replay.map()?.origin);
    let mut fields = Vec::from_iter(clock_fields().into_iter().chain([Field::whole("id", "")]));
    let mut sources = Vec::new();
    for spec in chosen(table, name, &rows.columns)? {
        for (mut field, source) in fields_of(spec, origin) {
            // A stranger's column may well be called `id`.
            while fields.iter().any(|other| other.name == field.name) {
                field.name.push('_');
            }
            fields.push(field);
            sources.push(source);
        }
    }
    write_table(replay, path, fields, rows.has_units_in_headings, |replay, batch| {
        rows.moment.map_or(Ok(()), |moment| moment.reach(replay))?;
        loop {
            add_cycle(replay, table_named(replay.world(), name)?, &sources, batch)?;
            if rows.moment.is_some() || replay.advance()?.is_none() {
                return Ok(());
            }
        }
    })
}

fn table_named<'a>(world: &'a World, name: &str) -> Result<&'a Table, BadInput> {
    world.table(name).ok_or_else(|| {
        let known = world.schema().tables.iter().map(|table| &*table.name);
        BadInput(format!("the run has no table `{name}`: {}", suggest(name, known)))
    })
}

fn chosen<'a>(table: &'a Table, name: &str, wanted: &[String]) -> Result<Vec<&'a ColumnSpec>> {
    let all = || table.columns().map(|column| &column.spec);
    if wanted.is_empty() {
        return Ok(all().collect());
    }
    let find = |column: &String| {
        let Some(found) = table.column(column) else {
            let nearest = suggest(column, all().map(|spec| &*spec.name));
            bail!(BadInput(format!("`{name}` has no column `{column}`: {nearest}")));
        };
        Ok(&found.spec)
    };
    let is_always_there = |column: &&String| {
        ["cycle", "time_s", "id"].contains(&column.as_str()) && table.column(column).is_none()
    };
    wanted.iter().filter(|column| !is_always_there(column)).map(find).collect()
}

fn fields_of(spec: &ColumnSpec, origin: DVec2) -> Vec<(Field, Source)> {
    let ColumnSpec { name, unit, width, .. } = spec;
    let has_points = POINTS.contains(&name.as_str()) && unit == "m" && width.is_multiple_of(2);
    let offsets = if has_points { origin.to_array() } else { [0.0; 2] };
    let source = |form| Source { column: name.clone(), offsets, form };
    let numbers = |name: &str| match spec.r#type() {
        // A real place's coordinates need the digits.
        _ if has_points => Field::double(name, unit),
        ValueType::F64 => Field::double(name, unit),
        ValueType::F32 => Field::new(name, unit, Values::Single(Vec::new())),
        _ => Field::whole(name, unit),
    };
    // A few words are leaked, so that millions of cells need not count their references.
    let names = Vec::from_iter(value_names(spec).into_iter().map(|name| &*name.leak()));
    match width {
        0 if spec.table == VESSELS && name == VESSEL_SUBSTANCE.0.name => {
            vec![(Field::text(name), source(Form::Letters))]
        }
        1 if !names.is_empty() => vec![(Field::text(name), source(Form::Names(names)))],
        1 => vec![(numbers(name), source(Form::Number(0)))],
        2 if PAIRS.contains(&name.as_str()) => {
            let part = |(at, axis)| (numbers(&format!("{name}_{axis}")), source(Form::Number(at)));
            ["x", "y"].into_iter().enumerate().map(part).collect()
        }
        _ => vec![(Field { list_ends: Some(Vec::new()), ..numbers(name) }, source(Form::List))],
    }
}

fn add_cycle(replay: &Replay, table: &Table, sources: &[Source], batch: &mut Batch) -> Result<()> {
    for (index, ids) in table.ids().chunks(ROWS_AT_ONCE).enumerate() {
        let [cycles, times, id_field, rest @ ..] = &mut batch.fields[..] else {
            unreachable!("every table has these")
        };
        cycles.extend(iter::repeat_n(replay.cycle().into(), ids.len()));
        times.extend(iter::repeat_n(replay.time_s(), ids.len()));
        id_field.extend(ids.iter().map(|id| id.0.into()));
        let first = index * ROWS_AT_ONCE;
        for (field, source) in rest.iter_mut().zip(sources) {
            let column = table.column(&source.column).expect("the schema never changes");
            source.fill(field, column, first..first + ids.len());
        }
        batch.make_room()?;
    }
    Ok(())
}

impl Source {
    fn fill(&self, field: &mut Field, column: &ColumnData, rows: Range<usize>) {
        match column.spec.r#type() {
            ValueType::U8 | ValueType::Unspecified => self.fill_from::<u8>(field, column, rows),
            ValueType::U32 => self.fill_from::<u32>(field, column, rows),
            ValueType::F32 => self.fill_from::<f32>(field, column, rows),
            ValueType::F64 => self.fill_from::<f64>(field, column, rows),
        }
    }

    fn fill_from<T: Value + Into<f64>>(
        &self,
        field: &mut Field,
        column: &ColumnData,
        rows: Range<usize>,
    ) {
        let width = column.spec.width as usize;
        let values: &[T] = column.values().unwrap_or_default();
        let each = |at: usize| {
            values[rows.start * width..rows.end * width]
                .chunks_exact(width)
                .map(move |row| row[at].into())
        };
        let bytes = |row| &column.row(row)[if column.holds_lists() { COUNT_BYTES } else { 0 }..];
        match &self.form {
            &Form::Number(at) => field.extend(each(at).map(|value: f64| value + self.offsets[at])),
            Form::List => rows.clone().for_each(|row| {
                let values = unpack::<T>(bytes(row)).enumerate();
                field.extend(values.map(|(at, value)| value.into() + self.offsets[at % 2]));
                field.end_list();
            }),
            Form::Names(names) => each(0).for_each(|value| match names.get(value as usize) {
                Some(&name) => field.push_text(name),
                None => field.push_text(value.to_string()),
            }),
            Form::Letters => rows.clone().for_each(|row| {
                field.push_text(String::from_utf8_lossy(bytes(row)).into_owned());
            }),
        }
    }
}
