//! Whether a tank or a pipe can exist.

use crate::*;

/// Of each list. The summary takes 1,024 figures, and a vessel has five.
const MAX_VESSELS: usize = 100;
const MAX_PRESSURE_PA: f64 = 7e7;
/// The share of a tank that liquid may fill.
const MAX_FILL: f64 = 0.99;

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    Fault::unless_within("gas.reach", settings.gas.reach, 0.0..=1000.0, "m")?;
    check_count("tank", settings.tanks.len(), MAX_VESSELS)?;
    check_count("pipe", settings.pipes.len(), MAX_VESSELS)?;
    let mut taken = settings.substance_names();
    for (kind, index, vessel) in settings.vessels() {
        let (table, name) = (format!("{}.{index}", kind.list()), vessel.name(kind, index));
        let key = |name: &str| format!("{table}.{name}");
        check_name(&key("name"), &name, "a tank or a pipe", 48)?;
        if taken.contains(&name) {
            let problem = format!("there is already a tank, a pipe or a substance named `{name}`");
            return Err(Fault::new(key("name"), problem, "choose another name"));
        }
        taken.push(name);
        settings.check_substance(&table, &vessel.substance)?;
        let gas = settings.gas(&vessel.substance).ok_or_else(|| {
            Fault::new(key("substance"), "soot is no gas", "let it out with a [[release]]")
        })?;
        check_keys(kind, vessel, key)?;
        check_ranges(vessel, key)?;
        if kind == VesselKind::Tank {
            check_contents(vessel, &gas, &settings.weather, key)?;
        }
        if let Some(pressure) = vessel.pressure.filter(|&pa| pa <= settings.weather.pressure) {
            let problem = format!("{pressure} Pa is no more than the pressure of the air");
            let remedy = "give the absolute pressure in Pa: 2 bar on a gauge is 301325";
            return Err(Fault::new(key("pressure"), problem, remedy));
        }
    }
    Ok(())
}

fn check_keys(kind: VesselKind, it: &Vessel, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    let (list, bursts) = (kind.list(), it.bursts.then_some(1.0));
    let (needed, foreign): (&[_], &[_]) = match kind {
        VesselKind::Tank => (
            &[("volume", it.volume, "m3"), ("mass", it.mass.or(it.pressure), "kg, or `pressure`")],
            &[("diameter", it.diameter), ("length", it.length)],
        ),
        VesselKind::Pipe => (
            &[("diameter", it.diameter, "m"), ("pressure", it.pressure, "Pa")],
            &[
                ("volume", it.volume),
                ("mass", it.mass),
                ("height", it.height),
                ("hole_height", it.hole_height),
                ("bursts", bursts),
            ],
        ),
    };
    if let Some((name, _)) = foreign.iter().find(|(_, value)| value.is_some()) {
        return Err(Fault::new(key(name), format!("a {list} has no `{name}`"), "remove it"));
    }
    needed.iter().find(|(_, value, _)| value.is_none()).map_or(Ok(()), |(name, _, unit)| {
        let problem = format!("this {list} has no `{name}`");
        Err(Fault::new(key(name), problem, format!("give `{name}` in {unit}")))
    })
}

fn check_ranges(vessel: &Vessel, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    check_point(&key("at"), vessel.at)?;
    check_point(&key("valve"), vessel.valve())?;
    check_time(key("breaks"), vessel.breaks, 0.0)?;
    check_time(key("shutting"), vessel.shutting, 0.0)?;
    let ranges = [
        ("pressure", vessel.pressure, 0.0..=MAX_PRESSURE_PA, "Pa"),
        ("temperature", vessel.temperature, 4.0..=1000.0, "K"),
        ("volume", vessel.volume, 0.001..=1e6, "m3"),
        ("mass", vessel.mass, 0.001..=1e9, "kg"),
        ("height", vessel.height, 0.01..=100.0, "m"),
        ("diameter", vessel.diameter, 0.001..=5.0, "m"),
        ("length", vessel.length, 1.0..=1e5, "m"),
        ("hole_height", vessel.hole_height, 0.0..=vessel.height_m(), "m"),
        ("hole", vessel.hole, 0.0001..=vessel.diameter.unwrap_or(5.0), "m"),
        ("discharge_coefficient", vessel.discharge_coefficient, 0.01..=1.0, ""),
        ("bund", vessel.bund, 0.1..=1e6, "m2"),
        ("quake_resistance", vessel.quake_resistance, 0.0..=1000.0, "m/s2"),
        ("fire_resistance", vessel.fire_resistance, 1.0..=1e15, "J/m2"),
    ];
    ranges
        .into_iter()
        .try_for_each(|(name, value, range, unit)| check_given(key(name), value, range, unit))
}

fn check_contents(
    tank: &Vessel,
    gas: &Substance,
    weather: &Weather,
    key: impl Fn(&str) -> String,
) -> Result<(), Fault> {
    let (volume_m3, temperature_k) = (tank.volume.unwrap_or(0.0), tank.temperature_k(weather));
    let (fluid, name) = (gas.fluid(temperature_k), &gas.name);
    let Some(mass_kg) = tank.mass else {
        let most_pa = fluid.liquid.map(|liquid| liquid.vapour_pressure_pa(temperature_k));
        return most_pa.filter(|&pa| tank.pressure > Some(pa)).map_or(Ok(()), |pa| {
            let problem = format!("at {temperature_k} K, {name} is liquid above {pa:.0} Pa");
            Err(Fault::new(key("pressure"), problem, "give the `mass` that the tank holds"))
        });
    };
    let own_pa = fluid.pressure_pa(mass_kg, volume_m3, temperature_k);
    let most_kg = fluid.liquid.map(|liquid| MAX_FILL * liquid.density * volume_m3);
    if let Some(most_kg) = most_kg.filter(|&kg| mass_kg > kg) {
        let problem = format!("{volume_m3} m3 hold at most {most_kg:.0} kg of {name}");
        Err(Fault::new(key("mass"), problem, "give less, or a larger `volume`"))
    } else if own_pa > MAX_PRESSURE_PA {
        let problem = format!("so much {name} would be a gas at {own_pa:.2e} Pa");
        let remedy = "give less; for a liquid, give a lower `temperature`, and the substance its \
            `boiling_point`, `latent_heat`, `liquid_density` and `liquid_heat_capacity`";
        Err(Fault::new(key("mass"), problem, remedy))
    } else if tank.pressure.is_some_and(|pa| pa < own_pa) {
        let problem = format!("at {temperature_k} K the {name} alone is at {own_pa:.0} Pa");
        Err(Fault::new(key("pressure"), problem, "leave `pressure` out, or give more"))
    } else {
        Ok(())
    }
}
