//! `cycles.csv` and `sensors.csv`.

use crate::output::as_text;
use crate::{RunFolder, folder};
use anyhow::{Context, Result};
use rescuesim_proto::{CycleRecord, Tally};
use rescuesim_world::{
    World,
    standard::{OBSTACLES, SENSORS},
};
use std::{fs::File, io::BufWriter};

pub struct Tables {
    cycles: csv::Writer<BufWriter<File>>,
    sensors: csv::Writer<BufWriter<File>>,
    sensor_names: Vec<String>,
}

impl Tables {
    pub fn create<'a>(
        folder: &RunFolder,
        world: &World,
        sensor_names: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut cycles = csv::Writer::from_writer(folder.create(folder::CYCLES)?);
        let has_rubble = world.table(OBSTACLES).is_some();
        let rubble = ["buried", "blockades"].into_iter().filter(|_| has_rubble);
        let always = ["cycle", "time_s", "score", "alive", "evacuated"];
        cycles.write_record(always.into_iter().chain(rubble))?;
        let mut sensors = csv::Writer::from_writer(folder.create(folder::SENSORS)?);
        sensors.write_record(["time_s", "sensor", "substance", "mg_m3"])?;
        Ok(Self { cycles, sensors, sensor_names: sensor_names.map(as_text).collect() })
    }

    /// `world` is as it stands after the cycle.
    pub fn add(&mut self, record: &CycleRecord, world: &World) -> Result<()> {
        let Tally { score, alive, evacuated, buried, blockades, .. } =
            record.tally.unwrap_or_default();
        let rubble = if world.table(OBSTACLES).is_some() { &[buried, blockades][..] } else { &[] };
        let row = (record.cycle, record.time_s, score, alive, evacuated, rubble);
        self.cycles.serialize(row).context("cannot write cycles.csv")?;
        let Some(sensors) = world.table(SENSORS) else { return Ok(()) };
        for (row, id) in sensors.ids().iter().enumerate() {
            let Some(sensor) = self.sensor_names.get((id.0 as usize).wrapping_sub(1)) else {
                continue;
            };
            for column in sensors.columns().filter(|column| column.spec.width == 1) {
                let Some(values) = column.values::<f32>() else { continue };
                let reading = (record.time_s, sensor, as_text(&column.spec.name), values[row]);
                self.sensors.serialize(reading).context("cannot write sensors.csv")?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.cycles.flush().context("cannot write cycles.csv")?;
        self.sensors.flush().context("cannot write sensors.csv")
    }
}
