//! Budgets, private kinds, toxicity and the scenario's keys.

use super::*;
use OutcomeStatus::{Done, Partial, Refused};
use rescuesim_air::Air;
use rescuesim_sim_sdk::targeted;
use rescuesim_sim_sdk::world::Column;

#[test]
fn each_agent_has_its_own_budget_and_a_deposit_beyond_it_is_cut_short_or_refused() {
    let mut rig = agents("pheromone = [{ budget = 0.3 }, { name = 'free' }]");
    let left_kg = |rig: &Rig| {
        rig.world.column(Column::<f64>::new(BODIES, "budget.trail", "")).unwrap().to_vec()
    };
    deposit(deposit(&mut rig, 1, "trail", 0.1), 2, "trail", 0.25).run(1.0);
    assert_eq!(left_kg(&rig), [0.3 - 0.1, 0.3 - 0.25]);
    for (agent, kind) in [(1, "trail"), (1, "trail"), (1, "trail"), (1, "free"), (2, "trail")] {
        deposit(&mut rig, agent, kind, 0.1);
    }
    let outcomes = &rig.run(1.0).outcomes[2..];
    assert!(outcomes.iter().map(|each| each.status()).eq([Done, Done, Refused, Done, Partial]));
    assert_eq!(outcomes[2].reason, "the agent has used up its 0.3 kg of `trail`");
    assert_eq!(outcomes[4].reason, "only 0.05 kg of `trail` was left");
    assert_eq!(left_kg(&rig), [0.0, 0.0]);
    assert_near(rig.integral("trail"), 0.6, 1e-6);
}

#[test]
fn another_teams_kind_is_refused_as_if_there_were_none() {
    let outcomes = |kinds: &str, name: &str| {
        let mut site = setup(&format!("pheromone = [{{}}, {kinds}]"));
        site.settings.number_pheromone_teams(&["red".into(), "blue".into()]).unwrap();
        let mut rig = Rig::on(site, &[Vec2::ZERO; 2], simulators![Pheromone]);
        extend(&mut rig, |schema| schema.columns.push(TEAM.spec()));
        rig.act(|out| out.write(TEAM, &[1, 2]));
        deposit(deposit(&mut rig, 1, name, 0.1), 2, name, 0.1).run(1.0);
        rig.outcomes
    };
    let private = "{ name = 'secret', team = 'blue' }";
    assert!(outcomes(private, "secret").iter().map(|each| each.status()).eq([Refused, Done]));
    assert!(outcomes(private, "secrte")[1].reason.contains("`secret`?"));
    for name in ["secret", "secrte", "x"] {
        assert_eq!(outcomes(private, name)[0], outcomes("", name)[0]);
    }
}

/// What two minutes cost agent 1, who lays 16 g, and those 40 m downwind and upwind of it.
fn harms(keys: &str, cycle_s: f64) -> [f64; 3] {
    let keys = format!("cycle = '{cycle_s}s'\npheromone = [{{ half_life = '1min', {keys} }}]");
    let people = [vec2(2.0, 2.0), vec2(42.0, 2.0), vec2(-38.0, 2.0)];
    let mut rig = Rig::new(&keys, &people, simulators![Pheromone, Air]);
    extend(&mut rig, |schema| schema.contributions.push(harm_spec()));
    let mut sums = [0.0; 3];
    for (_, batch) in &deposit(&mut rig, 1, "trail", 0.016).run(120.0).notices {
        targeted(batch, "hit_points")
            .for_each(|(id, harm)| sums[id.0 as usize - 1] += f64::from(harm));
    }
    sums
}

#[test]
fn a_toxic_mark_harms_those_on_it_in_proportion_to_level_and_time() {
    // 1,000 mg/m2 that halves twice, integrated over minutes.
    let expected = 0.5 * 1000.0 * 0.75 / std::f64::consts::LN_2;
    for cycle_s in [0.25, 1.0, 60.0] {
        let [on_it, downwind, upwind] = harms("toxicity = 0.5", cycle_s);
        assert_near(on_it, expected, 0.03);
        assert_eq!([downwind, upwind], [0.0; 2]);
    }
    assert_eq!(harms("", 1.0), [0.0; 3]);
}

#[test]
fn a_toxic_gas_or_vapour_harms_those_downwind_whatever_the_cycle() {
    for form in ["gas", "liquid"] {
        let [short, long] =
            [1.0, 60.0].map(|cycle_s| harms(&format!("form = '{form}', toxicity = 10"), cycle_s));
        assert!(short[1] > 1.0 && short[2] == 0.0, "{form}: {short:?}");
        assert_near(long[1], short[1], 0.1);
    }
}

#[test]
fn a_faulty_kind_names_its_key_and_a_remedy() {
    let gases =
        Vec::from_iter((0..33).map(|n| format!("{{ name = 'g{n}', form = 'gas' }}"))).join(",");
    for (kinds, key, words) in [
        ("{ budget = -1 }", "0.budget", "kg"),
        ("{ toxicity = -1 }", "0.toxicity", "from 0"),
        ("{ evaporation = '1min' }", "0.evaporation", "change `form`"),
        ("{ form = 'gas', smell_on_ground = 1 }", "0.smell_on_ground", "no effect"),
        ("{ form = 'liquid' }, { name = 'trail-vapour' }", "1.name", "already"),
        ("{ name = 'chlorine', form = 'gas' }", "0.name", "already"),
        (&gases, "32.form", "at most 32"),
        ("{ team = 'bleu' }", "0.team", "`blue`?"),
        ("{ team_number = 1 }", "0.team_number", "name it in `team`"),
    ] {
        let mut settings = setup(&format!("pheromone = [{kinds}]")).settings;
        let fault = settings
            .check()
            .and_then(|()| settings.number_pheromone_teams(&["blue".into()]))
            .unwrap_err();
        assert!(
            fault.key == format!("pheromone.{key}") && fault.to_string().contains(words),
            "{fault}"
        );
    }
}
