//! Burns buildings down.

mod curve;

use curve::Curve;
use glam::DVec3;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind};
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::world::standard::{BUILDINGS, BURNT, FULL_HIT_POINTS, HEAT_RELEASE};
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, exposed, exposure_columns};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

/// The heat released on each m2 of floor that kills whoever is inside meanwhile, J: one minute of a
/// default fire at its peak. Our own guess.
const LETHAL_J_M2: f64 = 15e6;

struct Blaze {
    building: Area,
    floor_area_m2: f64,
    curve: Curve,
}

impl Blaze {
    fn holds(&self, point: DVec3) -> bool {
        let Area { floor_z, height, shape, .. } = &self.building;
        (*floor_z..=floor_z + height).contains(&point.z) && shape.contains(point.truncate())
    }
}

/// Every fire follows from the scenario and the time, so there is nothing to save.
pub struct Fire {
    blazes: Vec<Blaze>,
    /// The box round each blaze, with its index.
    boxes: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
    cycle_s: f64,
}

impl Fire {
    pub fn new(setup: Setup) -> Result<Self> {
        let (mut blazes, mut boxes) = (Vec::new(), Vec::new());
        for fire in &setup.settings.fires {
            let building = setup.map.area(AreaId(fire.building));
            let building =
                building.filter(|area| area.kind == AreaKind::Building).with_context(|| {
                    format!("there is no building {} to burn: give the id of one", fire.building)
                })?;
            let bounds = building.shape.bounds();
            let rectangle = Rectangle::from_corners(bounds.min.into(), bounds.max.into());
            boxes.push(GeomWithData::new(rectangle, blazes.len()));
            let floor_area_m2 = building.shape.area_m2() * f64::from(building.floors.max(1));
            let curve = Curve::new(fire, floor_area_m2);
            blazes.push(Blaze { building: building.clone(), floor_area_m2, curve });
        }
        Ok(Self { blazes, boxes: RTree::bulk_load(boxes), cycle_s: setup.settings.cycle.0 })
    }

    /// What has burnt by `time_s`, and the heat of the cycle that begins then.
    fn publish(&self, world: &World, time_s: f64, out: &mut Output) -> Result<()> {
        let mut heat_w = vec![0.0; world.ids(BUILDINGS).len()];
        let mut burnt = heat_w.clone();
        for Blaze { building, curve, .. } in &self.blazes {
            let id = Id(building.id.0);
            let row = world.row_of(BUILDINGS, id).with_context(|| format!("no building {id}"))?;
            heat_w[row] = curve.mean_heat_w(time_s, self.cycle_s) as f32;
            burnt[row] = curve.burnt(time_s) as f32;
        }
        out.write(HEAT_RELEASE, &heat_w);
        out.write(BURNT, &burnt);
        let curves = || self.blazes.iter().map(|blaze| &blaze.curve);
        let burnt_out = curves().filter(|curve| curve.times_s().end <= time_s).count();
        out.report("fire.heat_released_j", curves().map(|curve| curve.released_j(time_s)).sum());
        out.report("fire.burnt_out_buildings", burnt_out as f64);
        Ok(())
    }

    fn burn_those_inside(&self, step: &Step, out: &mut Output) -> Result<()> {
        let mut harms = Vec::new();
        for body in exposed(step.world)? {
            let part_s = step.cycle_s / body.parts as f64;
            let mut heat_j_m2 = 0.0;
            for (part, nose) in body.breathing_points().enumerate() {
                let near = self.boxes.locate_all_at_point(nose.truncate().into());
                let around = near.map(|found| found.data).filter(|&i| self.blazes[i].holds(nose));
                if let Some(blaze) = around.min().map(|index| &self.blazes[index]) {
                    let heat_w =
                        blaze.curve.mean_heat_w(step.time_s + part as f64 * part_s, part_s);
                    heat_j_m2 += heat_w * part_s / blaze.floor_area_m2;
                }
            }
            if heat_j_m2 > 0.0 {
                harms.push((body.id, (heat_j_m2 / LETHAL_J_M2) as f32 * FULL_HIT_POINTS));
            }
        }
        out.harm("fire", &harms);
        Ok(())
    }

    /// A fire's heat is published a cycle ahead, so it needs a step before it starts.
    fn next_work_s(&self, now_s: f64) -> f64 {
        let times_s = self.blazes.iter().map(|blaze| blaze.curve.times_s());
        let starts_s = times_s.filter(|times_s| times_s.end > now_s).map(|times_s| times_s.start);
        (starts_s.fold(f64::INFINITY, f64::min) - 2.0 * self.cycle_s).max(0.0)
    }
}

impl Simulator for Fire {
    fn register(&self) -> Registration {
        let columns = vec![HEAT_RELEASE.spec(), BURNT.spec()];
        let reads = Subscription { columns: exposure_columns(), ..Subscription::default() };
        Registration {
            schema: Some(Schema { columns, ..Schema::default() }),
            stages: vec![Stage::Sources.into(), Stage::Exposure.into()],
            subscription: Some(reads),
        }
    }

    fn start(&mut self, world: &World, out: &mut Output) -> Result<()> {
        self.publish(world, 0.0, out)
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let end_s = step.time_s + step.cycle_s;
        if step.stage == Stage::Sources {
            return self.publish(step.world, end_s, out);
        }
        out.sleep_until(self.next_work_s(end_s));
        self.burn_those_inside(step, out)
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}
