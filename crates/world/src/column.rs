//! Typed names for columns.

use crate::packed::{pack, size_of_value};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};
use rescuesim_proto::{ColumnDelta, ColumnName, ColumnSpec, ValueType, Visibility};
use serde::{Deserialize, Serialize};
use std::{fmt, marker::PhantomData};

/// A row of a table. It stays the same while the row's index may change.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a column can hold.
pub trait Value: Pod {
    const TYPE: ValueType;
}

macro_rules! values {
    ($($rust:ty => $wire:ident),*) => {
        $(impl Value for $rust { const TYPE: ValueType = ValueType::$wire; })*
    };
}
values!(u8 => U8, u32 => U32, Id => U32, f32 => F32, Vec2 => F32, f64 => F64, DVec2 => F64);

/// Names a column whose rows hold a `T`, and says how to register it.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a, T> {
    pub table: &'a str,
    pub name: &'a str,
    unit: &'a str,
    default_value: f64,
    visibility: Visibility,
    rounding: f64,
    values: PhantomData<T>,
}

impl<'a, T: Value> Column<'a, T> {
    /// Starts at zero, and is hidden from agents.
    pub const fn new(table: &'a str, name: &'a str, unit: &'a str) -> Self {
        let visibility = Visibility::Unspecified;
        Self {
            table,
            name,
            unit,
            default_value: 0.0,
            visibility,
            rounding: 0.0,
            values: PhantomData,
        }
    }

    pub const fn starting_at(self, default_value: f64) -> Self {
        Self { default_value, ..self }
    }

    /// An agent perceives its own value only.
    pub const fn felt(self) -> Self {
        Self { visibility: Visibility::Self_, ..self }
    }

    /// Agents also see other rows, to the nearest multiple of `rounding` unless that is 0.
    pub const fn seen(self, rounding: f64) -> Self {
        Self { visibility: Visibility::Sight, rounding, ..self }
    }

    pub fn spec(self) -> ColumnSpec {
        self.spec_repeated(1)
    }

    /// For a column with `count` of `T` in each row.
    pub fn spec_repeated(self, count: usize) -> ColumnSpec {
        ColumnSpec {
            table: self.table.into(),
            name: self.name.into(),
            r#type: T::TYPE.into(),
            width: (count * size_of::<T>() / size_of_value(T::TYPE)) as u32,
            unit: self.unit.into(),
            default_value: self.default_value,
            visibility: self.visibility.into(),
            rounding: self.rounding,
            ..ColumnSpec::default()
        }
    }

    /// For a subscription.
    pub fn full_name(self) -> ColumnName {
        ColumnName { table: self.table.into(), column: self.name.into() }
    }

    /// Writes every row.
    pub fn delta(self, values: &[T]) -> ColumnDelta {
        ColumnDelta { column: self.name.into(), values: pack(values), ..ColumnDelta::default() }
    }
}

/// Names a column whose rows each hold any number of `T`.
#[derive(Clone, Copy, Debug)]
pub struct ListColumn<'a, T>(pub Column<'a, T>);

impl<T: Value> ListColumn<'_, T> {
    pub fn spec(self) -> ColumnSpec {
        self.0.spec_repeated(0)
    }
}
