//! `check` and `verify`: commands that look at a scenario or a run and change neither.

use crate::args::{Compute, Source};
use crate::scene::{load, scene_of};
use crate::{catalog, progress};
use anstream::{eprintln, println};
use anyhow::{Result, ensure};
use rescuesim_kernel::{Hub, Kernel, Peer};
use rescuesim_record::{BadInput, Replay};
use rescuesim_world::World;
use rescuesim_world::standard::{BUILDINGS, CIVILIAN, KIND, THINGS};
use std::path::Path;

pub fn check(source: &Source) -> Result<()> {
    let scenario = load(source, &[])?;
    let mut world = World::new(scenario.schema.clone());
    world.apply(&scenario.world)?;
    let kinds = world.column(KIND).unwrap_or_default();
    let people = kinds.iter().filter(|&&kind| kind == CIVILIAN).count();
    let things = kinds.iter().filter(|kind| THINGS.contains(kind)).count();
    let (map, settings, size) = (&scenario.map, &scenario.settings, scenario.map.bounds().size());
    let (buildings, refuges) =
        (world.ids(BUILDINGS).len(), map.areas.iter().filter(|area| area.refuge).count());
    println!("{} is ready to run", scenario.name);
    println!(
        "  map         {:.0} x {:.0} m; buildings {buildings}, refuges {refuges}, exits {}",
        size.x,
        size.y,
        map.exits.len()
    );
    let others = if things > 0 { format!(", others {things}") } else { String::new() };
    println!("  bodies      people {people}, agents {}{others}", kinds.len() - people - things);
    println!("  clock       {} cycles of {} s", settings.cycles(), settings.cycle.0);
    println!("  simulators  {}", scene_of(&scenario)?.simulators.join(", "));
    scenario.survey().iter().for_each(|finding| println!("{finding}"));
    Ok(())
}

pub fn verify(run: &Path, compute: &Compute) -> Result<()> {
    compute.start_threads()?;
    let mut replay = Replay::open(run)?;
    let mut hub = Hub::new()?;
    for name in &replay.scene().simulators {
        let stranger = |_| {
            let problem = format!("simulator `{name}` took part in this run, and is not built in");
            BadInput(format!("{problem}; `verify` repeats only runs of the built-in simulators"))
        };
        hub.host(Peer::simulator(name), catalog::simulator(name, compute.simd).map_err(stranger)?)?;
    }
    progress::begin(replay.scene().setup.as_ref().map_or(0, |setup| setup.last_cycle));
    let result = simulate_again(&mut replay, &mut hub);
    progress::end();
    result?;
    warn_if_cut_off(&replay);
    println!(
        "all {} cycles agree; the last hash is {:016x}",
        replay.cycle(),
        replay.world().hash()
    );
    Ok(())
}

fn simulate_again(replay: &mut Replay, hub: &mut Hub) -> Result<()> {
    let mut kernel = Kernel::start(hub, replay.scene(), None)?;
    loop {
        let (cycle, recorded, simulated) =
            (replay.cycle(), replay.world().hash(), kernel.world().hash());
        ensure!(
            recorded == simulated,
            "cycle {cycle} differs: recorded {recorded:016x}, simulated {simulated:016x}"
        );
        progress::advance(cycle, String::new);
        let Some(frame) = replay.advance()? else { return Ok(()) };
        kernel.simulate(&frame.commands)?;
    }
}

pub fn warn_if_cut_off(replay: &Replay) {
    if replay.is_cut_off() {
        eprintln!("note: the recording is cut off; its last whole cycle is {}", replay.cycle());
    }
}
