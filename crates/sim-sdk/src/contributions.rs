//! Makes and reads the standard contributions.

use crate::Output;
use rescuesim_proto::Contribution;
use rescuesim_world::packed::{pack, unpack};
use rescuesim_world::{Id, standard};
use serde::{Deserialize, Serialize};

/// One row of an `emit`; `standard.proto` explains the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emission {
    pub position: glam::Vec3,
    pub mass_kg: f32,
    /// After the start of the cycle.
    pub start_s: f32,
    pub duration_s: f32,
    pub radius_m: f32,
    pub heat_w: f32,
    /// 0 for that of the air.
    pub temperature_k: f32,
    pub liquid_fraction: f32,
    /// 1 if it goes straight outdoors from a building.
    pub vented: f32,
}

/// One row of an `avoid`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub position: glam::Vec2,
    pub radius_m: f32,
    pub danger: f32,
    pub noticed_m: f32,
    /// 1 for a cloud.
    pub airborne: f32,
    /// Its number from 1, if it is about the air indoors.
    pub building: f32,
    /// When its batch takes effect, if not at once.
    pub from_s: f32,
}

/// One row of a `shake`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shake {
    pub acceleration: f32,
    /// After the start of the cycle.
    pub start_s: f32,
    pub duration_s: f32,
}

/// A row of a contribution without targets, which has `N` fields.
pub trait Row<const N: usize>: Copy + Default {
    fn fields(&mut self) -> [(&'static str, &mut f32); N];

    fn all_in(contribution: &Contribution) -> Vec<Self> {
        let mut rows = vec![Self::default(); contribution.count as usize];
        for (index, (name, _)) in Self::default().fields().into_iter().enumerate() {
            for (row, value) in rows.iter_mut().zip(field(contribution, name)) {
                *row.fields()[index].1 = value;
            }
        }
        rows
    }
}

impl Row<11> for Emission {
    fn fields(&mut self) -> [(&'static str, &mut f32); 11] {
        [
            ("x", &mut self.position.x),
            ("y", &mut self.position.y),
            ("z", &mut self.position.z),
            ("mass", &mut self.mass_kg),
            ("start_s", &mut self.start_s),
            ("duration_s", &mut self.duration_s),
            ("radius", &mut self.radius_m),
            ("heat", &mut self.heat_w),
            ("temperature", &mut self.temperature_k),
            ("liquid_fraction", &mut self.liquid_fraction),
            ("vented", &mut self.vented),
        ]
    }
}

impl Row<8> for Warning {
    fn fields(&mut self) -> [(&'static str, &mut f32); 8] {
        [
            ("x", &mut self.position.x),
            ("y", &mut self.position.y),
            ("radius", &mut self.radius_m),
            ("danger", &mut self.danger),
            ("noticed", &mut self.noticed_m),
            ("airborne", &mut self.airborne),
            ("building", &mut self.building),
            ("from_s", &mut self.from_s),
        ]
    }
}

impl Row<3> for Shake {
    fn fields(&mut self) -> [(&'static str, &mut f32); 3] {
        [
            ("acceleration", &mut self.acceleration),
            ("start_s", &mut self.start_s),
            ("duration_s", &mut self.duration_s),
        ]
    }
}

/// Each target of a contribution, with its value in one field.
pub fn targeted<'a>(
    contribution: &'a Contribution,
    name: &str,
) -> impl Iterator<Item = (Id, f32)> + use<'a> {
    unpack(&contribution.targets).zip(field(contribution, name))
}

fn field<'a>(contribution: &'a Contribution, name: &str) -> impl Iterator<Item = f32> + use<'a> {
    unpack(contribution.fields.get(name).map_or(&[], |bytes| bytes))
}

impl Output<'_> {
    /// Takes hit points from bodies.
    pub fn harm(&mut self, cause: &str, hit_points: &[(Id, f32)]) {
        self.contribute(to_targets(standard::HARM, cause, "hit_points", hit_points));
    }

    /// A factor holds until this simulator sends another for the same body and cause.
    pub fn slow(&mut self, cause: &str, factors: &[(Id, f32)]) {
        self.contribute(to_targets(standard::SLOW, cause, "factor", factors));
    }

    /// Adds to their damage. `cause` is one of `WOUND_CAUSES`.
    pub fn wound(&mut self, cause: &str, damage: &[(Id, f32)]) {
        self.contribute(to_targets(standard::WOUND, cause, "damage", damage));
    }

    /// Adds minutes of digging.
    pub fn bury(&mut self, buriedness: &[(Id, f32)]) {
        self.contribute(to_targets(standard::BURY, "", "buriedness", buriedness));
    }

    /// Gives each a carrier, or puts it down.
    pub fn carry(&mut self, carriers: &[(Id, Option<Id>)]) {
        let rows =
            carriers.iter().map(|&(id, carrier)| (id, carrier.map_or(0.0, |id| id.0 as f32)));
        self.contribute(to_targets(standard::CARRY, "", "carrier", &rows.collect::<Vec<_>>()));
    }

    pub fn emit(&mut self, substance: &str, emissions: &[Emission]) {
        self.contribute(of_rows(standard::EMIT, substance, emissions));
    }

    /// Replaces what this simulator has warned of for the same cause.
    pub fn avoid(&mut self, cause: &str, warnings: &[Warning]) {
        self.avoid_from(0.0, cause, warnings);
    }

    /// The same from a time of the run.
    pub fn avoid_from(&mut self, from_s: f32, cause: &str, warnings: &[Warning]) {
        let all_clear = warnings.is_empty().then(Warning::default);
        let rows = warnings.iter().copied().chain(all_clear).map(|it| Warning { from_s, ..it });
        self.contribute(of_rows(standard::AVOID, cause, &Vec::from_iter(rows)));
    }

    pub fn shake(&mut self, shakes: &[Shake]) {
        self.contribute(of_rows(standard::SHAKE, "", shakes));
    }
}

pub(crate) fn of_rows<const N: usize, R: Row<N>>(
    name: &str,
    subject: &str,
    rows: &[R],
) -> Contribution {
    let mut contribution = batch(name, subject, rows.len());
    for (index, (name, _)) in R::default().fields().into_iter().enumerate() {
        let values: Vec<f32> = rows.iter().copied().map(|mut row| *row.fields()[index].1).collect();
        contribution.fields.insert(name.into(), pack(&values));
    }
    contribution
}

fn batch(name: &str, subject: &str, count: usize) -> Contribution {
    Contribution {
        name: name.into(),
        subject: subject.into(),
        count: count as u32,
        ..Contribution::default()
    }
}

fn to_targets(name: &str, subject: &str, field: &str, rows: &[(Id, f32)]) -> Contribution {
    let (targets, values): (Vec<Id>, Vec<f32>) = rows.iter().copied().unzip();
    let fields = [(field.into(), pack(&values))].into();
    Contribution { targets: pack(&targets), fields, ..batch(name, subject, rows.len()) }
}
