//! `Watch` and `Steer`, as a client of `viewer.proto` meets them.

use crate::support::*;
use rescuesim_proto::viewer_service_client::ViewerServiceClient;
use rescuesim_proto::*;
use rescuesim_settings::{Seconds, Settings};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use tempfile::NamedTempFile;
use tokio::sync::mpsc;
use tokio::time::sleep;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status, Streaming, transport::Channel};

type Client = ViewerServiceClient<Channel>;

const TOKEN: &str = "secret";
const LONG: Duration = Duration::from_secs(60);
/// Long enough for a run that is not held to go through many cycles.
const MOMENT: Duration = Duration::from_millis(100);

/// Runs `visit` against the rig's port, on a thread of its own.
fn visitor(rig: &mut Rig, visit: impl AsyncFnOnce(Client) + Send + 'static) -> JoinHandle<()> {
    let address = rig.hub.listen(([127, 0, 0, 1], 0).into()).unwrap().to_string();
    thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            visit(Client::new(rescuesim_wire::dial(&address).await.unwrap())).await
        })
    })
}

/// Plays until the visitor has left, and returns the time held. `cycles` follows the run.
fn play_for(rig: &mut Rig, visitor: JoinHandle<()>, cycles: &AtomicU32) -> Duration {
    let (mut kernel, mut held) = (rig.start().unwrap(), Duration::ZERO);
    while !visitor.is_finished() {
        kernel.wait_while_held(&mut held).unwrap();
        let record = play(&mut kernel, 1).unwrap().remove(0);
        assert_eq!(record.refusals, [], "no turn is lost");
        cycles.store(record.cycle, SeqCst);
    }
    visitor.join().unwrap();
    held
}

async fn watch(
    mut client: Client,
    pass: Pass,
    from_byte: u64,
) -> Result<Streaming<WatchResponse>, Status> {
    Ok(client.watch(WatchRequest { pass: Some(pass), from_byte }).await?.into_inner())
}

struct Hold(mpsc::Sender<SteerRequest>, Streaming<SteerResponse>);

impl Hold {
    async fn take(mut client: Client, pass: Pass) -> Result<Self, Status> {
        let (requests, outgoing) = mpsc::channel(1);
        requests.send(SteerRequest { pass: Some(pass), steps: 0 }).await.unwrap();
        let mut answers = client.steer(ReceiverStream::new(outgoing)).await?.into_inner();
        answers.message().await?;
        Ok(Self(requests, answers))
    }

    async fn step(&mut self, steps: u32) {
        self.0.send(SteerRequest { pass: None, steps }).await.unwrap();
        self.1.message().await.unwrap();
    }
}

async fn reach(cycles: &AtomicU32, cycle: u32) {
    let wait = async {
        while cycles.load(SeqCst) < cycle {
            sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::time::timeout(LONG, wait).await.unwrap();
}

async fn assert_stays_at(cycles: &AtomicU32, cycle: u32) {
    reach(cycles, cycle).await;
    sleep(MOMENT).await;
    assert_eq!(cycles.load(SeqCst), cycle);
}

#[test]
fn only_the_viewers_token_lets_anybody_watch_or_hold() {
    let newer = Pass { protocol_version: 2, ..Pass::new(TOKEN) };
    for (is_inviting, pass, code) in [
        (false, Pass::new(""), Code::FailedPrecondition),
        (true, Pass::new(""), Code::Unauthenticated),
        (true, Pass::new("red's"), Code::Unauthenticated),
        (true, newer, Code::FailedPrecondition),
    ] {
        let mut rig = Rig::new();
        rig.hub.expect(rescuesim_kernel::Peer::team("red"), "red's");
        if is_inviting {
            rig.hub.viewers().invite(TOKEN, LONG);
        }
        let visitor = visitor(&mut rig, async move |client| {
            assert_eq!(watch(client.clone(), pass.clone(), 0).await.unwrap_err().code(), code);
            assert_eq!(Hold::take(client, pass).await.err().unwrap().code(), code);
        });
        rig.hub.finish("").serve_until(|| visitor.is_finished());
        visitor.join().unwrap();
    }
}

#[test]
fn a_run_stands_while_anybody_holds_it_and_that_costs_no_team_its_turn() {
    let mut settings = Settings::default();
    settings.kernel.turn_deadline = Seconds(0.5);
    let (mut rig, cycles) = (Rig::with(&settings), Arc::new(AtomicU32::new(0)));
    rig.add_team("red", idle);
    rig.hub.viewers().invite(TOKEN, LONG);
    rig.hub.viewers().hold_for_first();
    let seen = cycles.clone();
    let visitor = visitor(&mut rig, async move |client| {
        let mut news = watch(client.clone(), Pass::new(TOKEN), 0).await.unwrap();
        assert!(news.message().await.unwrap().unwrap().held);
        assert_stays_at(&seen, 0).await;
        let mut first = Hold::take(client.clone(), Pass::new(TOKEN)).await.unwrap();
        let second = Hold::take(client, Pass::new(TOKEN)).await.unwrap();
        sleep(6 * MOMENT).await;
        first.step(1).await;
        assert_stays_at(&seen, 1).await;
        first.step(2).await;
        assert_stays_at(&seen, 3).await;
        drop(first);
        assert_stays_at(&seen, 3).await;
        drop(second);
        assert!(!news.message().await.unwrap().unwrap().held);
        reach(&seen, 20).await;
    });
    assert!(play_for(&mut rig, visitor, &cycles) > 8 * MOMENT);
}

#[test]
fn the_hold_of_a_viewer_that_falls_silent_lapses() {
    let (mut rig, cycles) = (Rig::new(), Arc::new(AtomicU32::new(0)));
    rig.hub.viewers().invite(TOKEN, MOMENT);
    let seen = cycles.clone();
    let visitor = visitor(&mut rig, async move |client| {
        let mut hold = Hold::take(client, Pass::new(TOKEN)).await.unwrap();
        assert_eq!(hold.1.message().await.unwrap_err().code(), Code::DeadlineExceeded);
        reach(&seen, seen.load(SeqCst) + 20).await;
    });
    play_for(&mut rig, visitor, &cycles);
}

#[test]
fn a_stalled_watcher_stops_nothing_and_can_catch_up_after_the_end() {
    // Far more than a connection has room for.
    let recording = Vec::from_iter((0..6u32 << 20).flat_map(u32::to_le_bytes));
    let (mut file, mut rig) = (NamedTempFile::new().unwrap(), Rig::new());
    rig.hub.viewers().invite(TOKEN, LONG);
    rig.hub.viewers().hold_for_first();
    rig.hub.viewers().show(file.reopen().unwrap());
    let (expected, (end, ended)) = (recording.clone(), tokio::sync::oneshot::channel());
    let visitor = visitor(&mut rig, async move |client| {
        let stalled = watch(client.clone(), Pass::new(TOKEN), 0).await.unwrap();
        drop(Hold::take(client.clone(), Pass::new(TOKEN)).await.unwrap());
        ended.await.unwrap();
        let check = async |mut news: Streaming<WatchResponse>, expected: &[u8]| {
            let (mut bytes, mut finish) = (Vec::new(), None);
            while let Some(message) = news.message().await.unwrap() {
                bytes.extend(message.recording);
                finish = message.finish;
            }
            assert!(bytes == expected);
            assert_eq!(finish.unwrap().error, "the dam broke");
        };
        check(stalled, &expected).await;
        let late = watch(client, Pass::new(TOKEN), 23 << 20).await.unwrap();
        check(late, &expected[23 << 20..]).await;
    });
    let mut kernel = rig.start().unwrap();
    for part in recording.chunks(100_000) {
        kernel.wait_while_held(&mut Duration::default()).unwrap();
        play(&mut kernel, 1).unwrap();
        file.write_all(part).unwrap();
    }
    end.send(()).unwrap();
    rig.hub.finish("the dam broke").serve_until(|| visitor.is_finished());
    visitor.join().unwrap();
}
