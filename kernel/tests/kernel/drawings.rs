//! What the kernel keeps for viewers of a team's answer.

use crate::support::*;
use rescuesim_proto::{DrawingShape::*, *};
use rescuesim_world::standard::SPEAK;

fn drawing(shape: DrawingShape, points: &[f32]) -> Drawing {
    Drawing { agent: 1, shape: shape.into(), points: points.into(), ..Drawing::default() }
}

fn with_text(shape: DrawingShape, text: &str) -> Drawing {
    Drawing { text: text.into(), ..drawing(shape, &[0.0; 2]) }
}

/// Returns the drawings that are kept, and what the team is told.
fn draw(drawings: Vec<Drawing>) -> (Vec<Drawing>, Vec<Outcome>) {
    let mut rig = Rig::new();
    let red =
        rig.add_team("red", move |cycle| Commands { drawings: drawings.clone(), ..idle(cycle) });
    let mut kernel = rig.start().unwrap();
    let (hash, accepted) = (kernel.world().hash(), kernel.decide().unwrap());
    assert_eq!(kernel.simulate(&accepted).unwrap().hash, hash);
    kernel.decide().unwrap();
    (accepted.drawings, red.take().remove(1).outcomes)
}

#[test]
fn a_faulty_drawing_alone_is_left_out_and_its_agent_told_why() {
    let sound = with_text(Note, &"x".repeat(200)).coloured(0xff_ff_ff);
    for (faulty, agent, reason) in [
        (drawing(Unspecified, &[0.0; 2]), 1, "a dot, a line or a note"),
        (drawing(Dot, &[0.0, f32::NAN]), 1, "NaN"),
        (drawing(Dot, &[0.0; 4]), 1, "one point"),
        (drawing(Note, &[]), 1, "one point"),
        (drawing(Line, &[0.0; 2]), 1, "two or more"),
        (drawing(Line, &[0.0; 5]), 1, "two or more"),
        (drawing(Line, &[0.0; 2048]), 1, "1024 points"),
        (with_text(Dot, "x"), 1, "only a note"),
        (with_text(Note, &"x".repeat(201)), 1, "200 bytes"),
        (sound.clone().coloured(1 << 24), 1, "0xRRGGBB"),
        (Drawing { agent: 2, ..sound.clone() }, 0, "2 is not an agent of this team"),
    ] {
        let (kept, told) = draw(vec![sound.clone(), faulty.clone(), faulty, sound.clone()]);
        assert_eq!(kept, [sound.clone(), sound.clone()]);
        assert_eq!(Vec::from_iter(told.iter().map(|o| (o.agent, &*o.command))), [(agent, "draw")]);
        assert_mentions(&told[0].reason, &[reason]);
    }
}

#[test]
fn an_agent_may_draw_up_to_its_limits() {
    let (kept, told) = draw(vec![drawing(Line, &[0.0; 32]); 64]);
    assert_eq!((kept.len(), told.len()), (64, 0));
    let (kept, told) = draw(vec![drawing(Dot, &[0.0; 2]); 1000]);
    assert_eq!((kept.len(), told.len()), (64, 1));
}

#[test]
fn the_record_has_what_the_kernel_refused_without_its_bulk() {
    let unknown = by(1, Command::new("jump").with_numbers("height", [2.0]));
    let huge = by(1, Command::new(SPEAK).with_data("message", vec![0; 1 << 20]));
    let commands = vec![unknown.clone(), huge];
    let mut rig = Rig::new();
    let red = rig.add_team("red", move |cycle| Commands::new(cycle, commands.clone()));
    rig.add_team("blue", |_| idle(7));
    let refusals = rig.run(2).unwrap().remove(1).refusals;
    let kept = Vec::from_iter(refusals.iter().map(|it| (it.team, it.command.clone())));
    assert_eq!(kept, [(1, Some(unknown)), (1, None), (2, None)]);
    let reasons = Vec::from_iter(refusals.into_iter().map(|it| it.outcome.unwrap().reason));
    let told = red.take().remove(1).outcomes;
    assert_eq!(reasons, [&told[0].reason, &told[1].reason, "the answer is for cycle 7"]);
}
