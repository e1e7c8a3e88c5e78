use rescuesim_sim_sdk::proto::{Registration, Role, Stage};
use rescuesim_sim_sdk::settings::MapPoint3;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::{Emission, Host, Output, Result, Setup, Simulator, Step, anyhow, wire};

struct Tanker(Setup);

impl Simulator for Tanker {
    fn register(&self) -> Registration {
        Registration { stages: vec![Stage::Sources.into()], ..Registration::default() }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let place = MapPoint3([10.0 + 0.5 * step.time_s, 20.0, 1.0]).local(self.0.map.origin);
        let leak = Emission {
            position: place.as_vec3(),
            mass_kg: (0.2 * step.cycle_s) as f32,
            duration_s: step.cycle_s as f32,
            ..Emission::default()
        };
        out.emit("bromine", &[leak]);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

pub fn join(address: &str, token_file: &str) -> Result<()> {
    let mut host = Host::new(|setup| Ok(Tanker(setup)));
    Ok(wire::join_when_up(address, Role::Simulator, "tanker", token_file.as_ref(), &mut host)?)
}

fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args())[..] {
        [_, address, token_file] => join(address, token_file),
        _ => anyhow::bail!("usage: tanker ADDRESS TOKEN_FILE"),
    }
}
