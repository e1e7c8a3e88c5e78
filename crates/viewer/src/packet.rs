//! The form of every answer: a uint32 length, that much JSON, and the arrays that the JSON points to.

use bytemuck::Pod;
use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};

/// A typed array in the page must start at a multiple of its element's size.
const ALIGNMENT: usize = 4;

pub trait Element: Pod {
    const NAME: &str;
}

impl Element for u8 {
    const NAME: &str = "u8";
}

impl Element for u32 {
    const NAME: &str = "u32";
}

impl Element for f32 {
    const NAME: &str = "f32";
}

#[derive(Default)]
pub struct Packet {
    arrays: Vec<u8>,
}

impl Packet {
    /// One without arrays.
    pub fn of(head: impl Serialize) -> Bytes {
        Self::default().finish(head)
    }

    /// Returns what stands for the array in the JSON.
    pub fn array<T: Element>(&mut self, values: &[T]) -> Value {
        let offset = self.arrays.len().next_multiple_of(ALIGNMENT);
        self.arrays.resize(offset, 0);
        self.arrays.extend_from_slice(bytemuck::cast_slice(values));
        json!({ "$array": [T::NAME, offset, values.len()] })
    }

    pub fn finish(self, head: impl Serialize) -> Bytes {
        let mut head = serde_json::to_vec(&head).expect("answers are plain data");
        head.resize(head.len().next_multiple_of(ALIGNMENT), b' ');
        [&(head.len() as u32).to_le_bytes(), &head[..], &self.arrays].concat().into()
    }
}
