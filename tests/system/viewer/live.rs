//! `--view` and `view --kernel`.

use super::Viewer;
use crate::support::*;
use serde_json::{Value, json};
use std::io::Read;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

const SHORT: &str = "--set duration=20s --set group.0.count=50";
const OVER: &str = "The run is over";

fn progress(page: &Viewer) -> Value {
    page.ask("run")["progress"].take()
}

/// A hold lasts until the result is dropped.
#[track_caller]
fn post(page: &Viewer, route: &str) -> TcpStream {
    let mut connection = page.send(&format!("POST {}api/{route}", page.root), &["Host: localhost"]);
    let mut status = [0; 12];
    connection.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
    connection
}

#[track_caller]
fn step_to(page: &Viewer, cycle: u32) {
    post(page, "step");
    wait_until(|| progress(page)["last_cycle"] == cycle);
}

#[track_caller]
fn await_end(page: &Viewer) -> Value {
    wait_until(|| progress(page)["state"] != "live");
    progress(page)
}

fn files(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
    names.sort();
    names
}

#[test]
fn a_page_holds_and_steps_a_run_whose_hash_and_timings_know_nothing_of_it() {
    let desk = Desk::new();
    let hash = desk.run("unwatched", &format!("{SHORT} --in-process"))["hash"].take();
    for (options, file_count) in [("", 4), ("--in-process --no-record", 3)] {
        let line =
            format!("run village.toml --out out --overwrite {SHORT} --view --hold {options}");
        let (mut page, began) = (Viewer::start(&desk, &line), Instant::now());
        assert_eq!(page.request("GET /api/run", &["Host: localhost"]).status, 404);
        assert_eq!(page.ask("run")["can_steer"], true);
        let (tab, held_from) = (post(&page, "hold"), Instant::now());
        thread::sleep(Duration::from_millis(500));
        let held = held_from.elapsed();
        let at_start = json!({ "state": "live", "last_cycle": 0, "notice": null, "held": true });
        assert_eq!(progress(&page), at_start);
        (1..=3).for_each(|cycle| step_to(&page, cycle));
        drop(tab);

        page.process.value_after::<String>(OVER);
        let (summary, took) = (desk.summary("out"), began.elapsed());
        assert_eq!(summary["hash"], hash);
        let unheld_s = (took - held / 2).as_secs_f64();
        assert!(summary["wall_s"]["cycles"].as_f64().unwrap() < unheld_s);
        let at_end =
            json!({ "state": "finished", "last_cycle": 20, "notice": null, "held": false });
        assert_eq!(await_end(&page), at_end);
        assert_eq!(page.ask("frame?cycle=20&tables=&layers=")["time_s"], 20.0);
        assert_eq!(files(&desk, "out").len(), file_count, "no copy has a name");
        page.process.interrupt(0);
        assert_eq!(files(&desk, ".cache/rescuesim"), [""; 0]);
    }
}

/// Relays connections as an SSH tunnel would. Returns its address, and each connection to it.
fn tunnel(to: String) -> (String, mpsc::Receiver<TcpStream>) {
    let (listener, (opened, connections)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for near in listener.incoming().map(Result::unwrap) {
            let far = TcpStream::connect(&to).unwrap();
            for ends in [[&near, &far], [&far, &near]] {
                let [mut from, mut to] = ends.map(|end| end.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
            }
            _ = opened.send(near);
        }
    });
    (address, connections)
}

#[test]
fn a_viewer_elsewhere_joins_at_any_time_and_outlasts_a_broken_tunnel() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    let options = "--out out --listen 127.0.0.1:0 --in-process --team none --view --hold";
    let mut kernel = Running::start(&desk, &format!("kernel village.toml {SHORT} {options}"));
    let address: String = kernel.value_after("listening on ");
    let token_file: String = kernel.value_after("viewers may join with the token in ");
    let own_page = Viewer::served_by(kernel);
    let own_tab = post(&own_page, "hold");
    step_to(&own_page, 1);

    let (entrance, connections) = tunnel(address.clone());
    let line = format!("view --kernel {entrance} --token-file {token_file}");
    let page = Viewer::start(&elsewhere, &line);
    let tab = post(&page, "hold");
    drop(own_tab);
    step_to(&page, 2);
    // That ends the hold, and the viewer takes the recording up where it was cut.
    connections.iter().take(2).for_each(|it| it.shutdown(Shutdown::Both).unwrap());
    assert_eq!(await_end(&page)["last_cycle"], 20);
    drop(tab);

    let late_page = Viewer::start(&desk, &format!("view --kernel {address}"));
    assert_eq!(await_end(&late_page)["state"], "finished");
    elsewhere.write("wrong", "guess");
    let refused = elsewhere.expect(2, &format!("view --kernel {address} --token-file wrong"));
    assert_mentions(&refused, &[&address, "not that of this run's viewers"]);
    let tokenless = elsewhere.expect(2, &format!("view --kernel {address}"));
    assert_mentions(&tokenless, &["viewer.token", "--view", "--token-file"]);

    own_page.process.interrupt(0);
    let last_seen = [page, late_page].map(|page| page.ask("row?cycle=20&table=bodies&id=1"));
    assert!(last_seen[0].is_object() && last_seen[0] == last_seen[1]);
    assert_eq!(files(&elsewhere, ".cache/rescuesim"), [""; 0]);
}

#[test]
fn a_run_that_fails_stays_on_view_and_says_why() {
    let desk = Desk::new();
    let line =
        format!("run village.toml --out out {SHORT} --in-process --await-sim gas --view --hold");
    let mut run = Running::start(&desk, &line);
    let address: String = run.value_after("listening on ");
    let gas = Running::start(&desk, &format!("sim gas --kernel {address}"));
    let mut page = Viewer::served_by(run);
    let _tab = post(&page, "hold");
    step_to(&page, 1);
    drop(gas);
    let end = await_end(&page);
    assert_eq!(end["last_cycle"], 1);
    assert_mentions(end["notice"].as_str().unwrap(), &["ended early", "simulator `gas`"]);
    page.process.value_after::<String>(OVER);
    assert_mentions(&page.process.interrupt(1), &["simulator `gas`"]);
}

#[test]
fn ctrl_c_ends_a_held_run_and_a_taken_port_stops_one_before_it_begins() {
    let desk = Desk::new();
    let line = format!("run village.toml --out out {SHORT} --in-process --view");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    assert_mentions(&desk.expect(2, &format!("{line} --port {port}")), &["--port"]);
    assert!(!desk.path("out").exists());

    let page = Viewer::start(&desk, &format!("{line} --hold"));
    assert_mentions(&page.process.interrupt(1), &["interrupted"]);
    assert_eq!(desk.summary("out")["cycles"], 0);
}
