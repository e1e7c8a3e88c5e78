//! Makes and reads the contributions of earth that moves. `standard.proto` explains the fields.

use crate::contributions::of_rows;
use crate::{Output, Row};
use glam::Vec2;
use rescuesim_world::standard::{DEBRIS, SWEEP};
use serde::{Deserialize, Serialize};

/// One row of a `debris`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Square {
    pub middle: Vec2,
    pub side_m: f32,
    pub from_s: f32,
}

/// One row of a `sweep`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub square: Square,
    pub until_s: f32,
    pub thickness_m: f32,
    pub velocity: Vec2,
    pub harm: f32,
    pub buriedness: f32,
}

impl Row<4> for Square {
    fn fields(&mut self) -> [(&'static str, &mut f32); 4] {
        [
            ("x", &mut self.middle.x),
            ("y", &mut self.middle.y),
            ("side", &mut self.side_m),
            ("from_s", &mut self.from_s),
        ]
    }
}

impl Row<10> for Sweep {
    fn fields(&mut self) -> [(&'static str, &mut f32); 10] {
        let [x, y, side, from] = self.square.fields();
        [
            x,
            y,
            side,
            from,
            ("until_s", &mut self.until_s),
            ("thickness", &mut self.thickness_m),
            ("velocity_x", &mut self.velocity.x),
            ("velocity_y", &mut self.velocity.y),
            ("harm", &mut self.harm),
            ("buriedness", &mut self.buriedness),
        ]
    }
}

impl Output<'_> {
    pub fn sweep(&mut self, cause: &str, rows: &[Sweep]) {
        self.contribute(of_rows(SWEEP, cause, rows));
    }

    pub fn debris(&mut self, cause: &str, squares: &[Square]) {
        self.contribute(of_rows(DEBRIS, cause, squares));
    }
}
