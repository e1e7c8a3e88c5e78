use super::*;

fn lane(desk: &Desk) -> Viewer {
    Viewer::of(desk, "lane.toml --set duration=2s")
}

#[test]
fn only_the_page_itself_is_answered() {
    let desk = Desk::new();
    let viewer = lane(&desk);
    assert!(viewer.address.starts_with("127.0.0.1:"));
    let host = "Host: localhost:9000";
    for (headers, status) in [
        (&[host][..], 200),
        (&[host, "Origin: http://localhost:9000", "Sec-Fetch-Site: same-origin"], 200),
        (&[host, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"], 200),
        (&[], 403),
        (&["Host: example.com"], 403),
        (&["Host: localhost.example.com"], 403),
        (&[host, "Origin: http://example.com"], 403),
        (&[host, "Origin: http://localhost:9001"], 403),
        (&[host, "Origin: null"], 403),
        (&[host, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: script"], 403),
    ] {
        for request in ["GET /api/run", "GET /client.js"] {
            let response = viewer.request(request, headers);
            assert_eq!(response.status, status, "{request} {headers:?}");
            assert_mentions(&response.head, &["default-src 'none'; script-src 'self';", "nosniff"]);
        }
    }
}

#[test]
fn no_file_is_served_but_those_of_the_page() {
    let desk = Desk::new();
    let viewer = lane(&desk);
    assert_mentions(&viewer.get("").head, &["200 OK", "text/html"]);
    assert_mentions(&viewer.get("client.js").head, &["text/javascript"]);
    desk.write("note.js", "private");
    let absolute = desk.path("note.js").display().to_string();
    for path in ["note.js", "../note.js", "..%2fnote.js", &absolute, "run.mcap", "summary.json"] {
        assert_eq!(viewer.get(path).status, 404, "{path}");
    }
    assert_eq!(viewer.request("PUT /client.js", &["Host: localhost"]).status, 405);
}

#[test]
fn a_port_that_is_taken_is_refused_by_number() {
    let desk = Desk::new();
    let viewer = lane(&desk);
    let port = viewer.address.strip_prefix("127.0.0.1:").unwrap();
    assert_mentions(&desk.expect(2, &format!("view out --port {port}")), &[port, "--port"]);
}

#[cfg(target_os = "linux")]
#[test]
fn tabs_that_close_or_stop_reading_hold_up_nobody_and_pile_up_nothing() {
    let desk = Desk::new();
    let viewer = Viewer::of(&desk, "village.toml --set group.0.count=9000 --set duration=4s");
    let resident_kb = || -> u32 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", viewer.process.id()));
        let status = status.unwrap();
        status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    let frame = |cycle: u32| format!("api/frame?cycle={}&tables=bodies:position:track", cycle % 5);
    let open = |cycle| viewer.send(&format!("GET /{}", frame(cycle)), &["Host: localhost"]);
    let _stalled = Vec::from_iter((0..6).map(open));
    let visit = |tabs| {
        for cycle in 0..tabs {
            open(cycle).read_exact(&mut [0]).unwrap();
            drop(open(cycle + 2));
        }
        let answer = viewer.get(&frame(1));
        assert_eq!(answer.status, 200);
        (resident_kb(), answer.body.len() as u32 / 1024)
    };
    let ((before_kb, frame_kb), (after_kb, _)) = (visit(50), visit(500));
    assert!(after_kb < before_kb + 250 * frame_kb, "{before_kb}, {after_kb}, {frame_kb} kB");
}
