//! Remembers the terrain's tolls, since every search asks for those between the same gates again.

use rescuesim_sim_sdk::geometry::Segment;
use std::sync::{Mutex, OnceLock};

const SLOT_BITS: u32 = 17;
/// 2^64 over the golden ratio, which scatters keys that are alike.
const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A line, and whether it runs on a road.
type Key = (Segment, bool);
type Slot = Mutex<Option<(Key, f64)>>;

/// Each slot keeps the last line that fell on it, so the answers are exact and the size is fixed.
#[derive(Default)]
pub struct TollMemo(OnceLock<Vec<Slot>>);

impl TollMemo {
    pub fn get_or(&self, key: Key, work_out: impl FnOnce() -> f64) -> f64 {
        let slots = self.0.get_or_init(|| (0..1 << SLOT_BITS).map(|_| Slot::default()).collect());
        let Segment { from, to } = key.0;
        let mix =
            |hash: u64, part: f64| (hash.rotate_left(29) ^ part.to_bits()).wrapping_mul(SCATTER);
        let hash = [from.x, from.y, to.x, to.y].into_iter().fold(0, mix);
        let mut slot =
            slots[(hash >> (u64::BITS - SLOT_BITS)) as usize].lock().expect("nobody panics");
        match *slot {
            Some((known, toll_m)) if known == key => toll_m,
            _ => slot.insert((key, work_out())).1,
        }
    }
}
