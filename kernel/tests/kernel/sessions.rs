use crate::support::*;
use rescuesim_kernel::Peer;
use rescuesim_proto::*;
use rescuesim_wire::{JoinError, take_part};
use rescuesim_world::{TileKey, Tiles};
use std::thread;
use tonic::Code;
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_request, server_reflection_response,
};

/// Keeps a seat for the simulator `flood`, and returns the address.
fn listening(rig: &mut Rig) -> String {
    rig.scene.simulators.push("flood".into());
    rig.hub.expect(Peer::simulator("flood"), "secret");
    rig.hub.listen(([127, 0, 0, 1], 0).into()).unwrap().to_string()
}

/// Its layer is larger than a gRPC message may be.
fn flood() -> rescuesim_sim_sdk::Host {
    let layer =
        LayerSpec { name: "water".into(), cell_m: 1.0, heights_m: vec![0.0], ..Default::default() };
    simulator(
        owning(Stage::Motion, Schema { layers: vec![layer], ..Default::default() }),
        |step, out| {
            let tile =
                |x| (TileKey { x, y: 0, z: 0 }, Box::new([[step.cycle as f32 + x as f32; 16]; 16]));
            out.write_layer("water", &(0..6000).map(tile).collect::<Tiles>());
        },
    )
}

fn join_as_flood(address: &str) -> Result<(), JoinError> {
    take_part(address, Hello::new(Role::Simulator, "flood", "secret"), &mut flood())
}

#[test]
fn grpc_and_a_direct_call_give_the_same_cycles() {
    let mut remote = Rig::new();
    let address = listening(&mut remote);
    let participant = thread::spawn(move || join_as_flood(&address));
    let records = remote.run(2).unwrap();
    remote.hub.finish("");
    participant.join().unwrap().unwrap();

    let mut direct = Rig::new();
    direct.add("flood", flood());
    assert_eq!(untimed(records), untimed(direct.run(2).unwrap()));
}

#[test]
fn only_the_right_hello_takes_a_seat_and_only_once() {
    let mut rig = Rig::new();
    let address = listening(&mut rig);
    rig.hub.expect(Peer::team("red"), "red's");
    let visitor = thread::spawn(move || {
        let refusal = |hello| match take_part(&address, hello, &mut flood()) {
            Err(JoinError::Refused(status)) => (status.code(), status.message().to_string()),
            other => panic!("{other:?}"),
        };
        let (code, message) = refusal(Hello {
            protocol_version: 7,
            ..Hello::new(Role::Simulator, "flood", "secret")
        });
        assert_eq!(
            (code, &*message),
            (Code::FailedPrecondition, "this kernel speaks protocol version 1, not 7")
        );
        for token in ["", "guess", "red's"] {
            assert_eq!(
                refusal(Hello::new(Role::Simulator, "flood", token)).0,
                Code::Unauthenticated
            );
        }
        assert_eq!(refusal(Hello::new(Role::Simulator, "drought", "secret")).0, Code::NotFound);
        thread::scope(|scope| {
            let seated = scope.spawn(|| join_as_flood(&address));
            // A briefing comes only once every simulator has joined.
            let mut team = Raw(|_| {
                assert_eq!(
                    refusal(Hello::new(Role::Simulator, "flood", "secret")).0,
                    Code::AlreadyExists
                );
                Ok(ToKernel::Commands(Commands::default()))
            });
            let ending = take_part(&address, Hello::new(Role::Team, "", "red's"), &mut team);
            assert_mentions(ending.unwrap_err(), &["ended early: closing time"]);
            seated.join().unwrap().unwrap_err();
        });
    });
    rig.start().unwrap();
    rig.hub.finish("closing time");
    visitor.join().unwrap();
}

#[test]
fn the_port_serves_health_and_reflection() {
    let mut rig = Rig::new();
    let address = listening(&mut rig);
    let visitor = thread::spawn(move || {
        let answers = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
            .block_on(async {
                let channel = tonic::transport::Endpoint::new(format!("http://{address}"))
                    .unwrap()
                    .connect()
                    .await
                    .unwrap();
                let service = "rescuesim.v1.KernelService".into();
                let health = HealthClient::new(channel.clone())
                    .check(HealthCheckRequest { service })
                    .await
                    .unwrap();
                let list = server_reflection_request::MessageRequest::ListServices(String::new());
                let request = tokio_stream::once(ServerReflectionRequest {
                    message_request: Some(list),
                    ..Default::default()
                });
                let mut replies = ServerReflectionClient::new(channel)
                    .server_reflection_info(request)
                    .await
                    .unwrap()
                    .into_inner();
                (
                    health.into_inner().status(),
                    replies.message().await.unwrap().unwrap().message_response,
                )
            });
        join_as_flood(&address).unwrap();
        answers
    });
    rig.start().unwrap();
    rig.hub.finish("");
    let (health, listing) = visitor.join().unwrap();
    assert_eq!(health, ServingStatus::Serving);
    let Some(server_reflection_response::MessageResponse::ListServicesResponse(listing)) = listing
    else {
        panic!()
    };
    assert!(listing.service.iter().any(|service| service.name == "rescuesim.v1.KernelService"));
}
