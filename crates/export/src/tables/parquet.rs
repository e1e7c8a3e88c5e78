//! Parquet, with a row group for each batch.

use super::field::{Field, Values};
use super::{Format, clock_fields};
use anyhow::Result;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type, TypePtr};
use rayon::prelude::*;
use std::{io::Write, iter};

/// Under the second, pandas gives the metadata as `DataFrame.attrs`.
const METADATA_KEYS: [&str; 2] = ["rescuesim", "PANDAS_ATTRS"];

pub struct Parquet<W: Write>(SerializedFileWriter<W>);

impl<W: Write + Send> Parquet<W> {
    pub fn new(file: W, fields: &[Field], metadata: &serde_json::Value) -> Result<Self> {
        let types = fields.iter().map(type_of).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(types).build()?;
        let metadata = METADATA_KEYS.map(|key| KeyValue::new(key.into(), metadata.to_string()));
        // An index of pages would stay in memory until the end.
        let mut properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .set_compression(Compression::SNAPPY)
            .set_key_value_metadata(Some(metadata.into()));
        // So that a reader can skip the row groups of other times.
        for Field { name, .. } in clock_fields() {
            properties =
                properties.set_column_statistics_enabled(name.into(), EnabledStatistics::Chunk);
        }
        // For numbers a dictionary is slow, and rarely smaller.
        properties = properties.set_dictionary_enabled(false);
        for Field { name, values, .. } in fields {
            let path = name.as_str().into();
            properties = match values {
                Values::Text(_) => properties.set_column_dictionary_enabled(path, true),
                Values::Whole(_) => {
                    properties.set_column_encoding(path, Encoding::DELTA_BINARY_PACKED)
                }
                _ => properties,
            };
        }
        Ok(Self(SerializedFileWriter::new(file, schema.into(), properties.build().into())?))
    }
}

impl<W: Write + Send> Format for Parquet<W> {
    fn write(&mut self, fields: &[Field]) -> Result<()> {
        let (columns, properties) = (self.0.schema_descr().columns(), self.0.properties());
        let chunks = fields.par_iter().zip(columns);
        let chunks =
            chunks.map(|(field, column)| encode(field, column.clone(), properties.clone()));
        let chunks: Vec<_> = chunks.collect::<Result<_>>()?;
        let mut group = self.0.next_row_group()?;
        chunks.into_iter().try_for_each(|(bytes, facts)| group.append_column(&bytes, facts))?;
        group.close()?;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.0.close()?;
        Ok(())
    }
}

fn type_of(field: &Field) -> Result<TypePtr> {
    let (physical, logical) = match field.values {
        Values::Whole(_) => (Physical::INT64, None),
        Values::Single(_) => (Physical::FLOAT, None),
        Values::Double(_) => (Physical::DOUBLE, None),
        Values::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let leaf = |name| {
        let leaf = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        leaf.with_repetition(Repetition::REQUIRED).build().map(TypePtr::new)
    };
    if field.list_ends.is_none() {
        return Ok(leaf(&field.name)?);
    }
    // The three levels that the format prescribes for a list.
    let group = |name, repetition, only| {
        Type::group_type_builder(name).with_repetition(repetition).with_fields(vec![only])
    };
    let elements = group("list", Repetition::REPEATED, leaf("element")?).build()?;
    let list = group(&field.name, Repetition::REQUIRED, elements.into());
    Ok(list.with_logical_type(Some(LogicalType::List)).build()?.into())
}

fn encode(
    field: &Field,
    column: ColumnDescPtr,
    properties: WriterPropertiesPtr,
) -> Result<(Bytes, ColumnCloseResult)> {
    let mut bytes = TrackedWrite::new(Vec::new());
    let pages = Box::new(SerializedPageWriter::new(&mut bytes));
    let mut writer = get_column_writer(column, properties, pages);
    let (defined, repeated) = field.list_ends.as_ref().map(|_| levels(field)).unzip();
    let (defined, repeated) = (defined.as_deref(), repeated.as_deref());
    match (&mut writer, &field.values) {
        (ColumnWriter::Int64ColumnWriter(writer), Values::Whole(values)) => {
            writer.write_batch(values, defined, repeated)
        }
        (ColumnWriter::FloatColumnWriter(writer), Values::Single(values)) => {
            writer.write_batch(values, defined, repeated)
        }
        (ColumnWriter::DoubleColumnWriter(writer), Values::Double(values)) => {
            writer.write_batch(values, defined, repeated)
        }
        (ColumnWriter::ByteArrayColumnWriter(writer), Values::Text(values)) => {
            let values = Vec::from_iter(values.iter().cloned().map(ByteArray::from));
            writer.write_batch(&values, defined, repeated)
        }
        _ => unreachable!("the schema was made from the fields"),
    }?;
    let facts = writer.close()?;
    Ok((bytes.into_inner()?.into(), facts))
}

/// Of definition and of repetition. An empty list is one entry that is not defined.
fn levels(field: &Field) -> (Vec<i16>, Vec<i16>) {
    let entries = (0..field.rows()).map(|row| field.span(row).len()).flat_map(|length| {
        iter::once((i16::from(length > 0), 0)).chain(iter::repeat_n((1, 1), length.max(1) - 1))
    });
    entries.unzip()
}
