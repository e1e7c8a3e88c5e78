//! Arrays as they travel: packed, little-endian and not aligned.

use crate::Value;
use bytemuck::Pod;
use bytes::Bytes;
use rescuesim_proto::ValueType;

const _: () = assert!(cfg!(target_endian = "little"), "arrays are sent as they lie in memory");

pub fn pack<T: Pod>(values: &[T]) -> Bytes {
    Bytes::copy_from_slice(bytemuck::cast_slice(values))
}

/// Leaves out a last value that is cut short.
pub fn unpack<T: Pod>(bytes: &[u8]) -> impl ExactSizeIterator<Item = T> + Clone + '_ {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// A list begins with the count of its values.
pub const COUNT_BYTES: usize = size_of::<u32>();
pub const MAX_LIST_VALUES: usize = 65_536;

/// Each list with its count, up to the first that is cut short or too long.
pub fn lists(kind: ValueType, mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let count = u32::from_le_bytes(*bytes.first_chunk()?) as usize;
        let length =
            (count <= MAX_LIST_VALUES).then(|| COUNT_BYTES + count * size_of_value(kind))?;
        bytes.split_off(..length)
    })
}

pub fn push_list<T: Value>(values: &[T], bytes: &mut Vec<u8>) {
    bytes.extend(((size_of_val(values) / size_of_value(T::TYPE)) as u32).to_le_bytes());
    bytes.extend_from_slice(bytemuck::cast_slice(values));
}

pub fn unpack_list<T: Pod>(list: &[u8]) -> impl ExactSizeIterator<Item = T> + Clone + '_ {
    unpack(&list[COUNT_BYTES..])
}

pub fn size_of_value(kind: ValueType) -> usize {
    match kind {
        ValueType::U8 | ValueType::Unspecified => 1,
        ValueType::U32 | ValueType::F32 => 4,
        ValueType::F64 => 8,
    }
}

/// Reads one value of any type.
pub fn number(kind: ValueType, bytes: &[u8]) -> f64 {
    match kind {
        ValueType::U8 | ValueType::Unspecified => bytes[0].into(),
        ValueType::U32 => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
        ValueType::F32 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
        ValueType::F64 => bytemuck::pod_read_unaligned(bytes),
    }
}

pub fn push_number(kind: ValueType, number: f64, bytes: &mut Vec<u8>) {
    match kind {
        ValueType::U8 | ValueType::Unspecified => bytes.push(number as u8),
        ValueType::U32 => bytes.extend((number as u32).to_le_bytes()),
        ValueType::F32 => bytes.extend((number as f32).to_le_bytes()),
        ValueType::F64 => bytes.extend(number.to_le_bytes()),
    }
}

/// The index and the value of the first NaN or infinity.
pub fn first_not_finite(kind: ValueType, bytes: &[u8]) -> Option<(usize, f64)> {
    // A fold that never stops early is vectorised; the search runs only on bad data.
    let all_finite = match kind {
        ValueType::F32 => unpack::<f32>(bytes).fold(true, |all, value| all & value.is_finite()),
        ValueType::F64 => unpack::<f64>(bytes).fold(true, |all, value| all & value.is_finite()),
        _ => true,
    };
    if all_finite {
        return None;
    }
    let values = bytes.chunks_exact(size_of_value(kind)).map(|value| number(kind, value));
    values.enumerate().find(|(_, value)| !value.is_finite())
}
