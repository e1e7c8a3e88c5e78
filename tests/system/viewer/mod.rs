//! `rescuesim view`, asked as its page asks.

mod agents;
mod frames;
mod guards;
#[cfg(unix)]
mod live;
mod maps;
mod recordings;

use crate::support::*;
use serde_json::Value;
use std::io::{Read, Write};
use std::net::TcpStream;

pub struct Viewer {
    process: Running,
    address: String,
    /// The page's path.
    root: String,
}

pub struct Response {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Viewer {
    pub fn start(desk: &Desk, line: &str) -> Self {
        Self::served_by(Running::start(desk, line))
    }

    fn served_by(mut process: Running) -> Self {
        let url = process.first_line();
        let (address, root) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { process, address: address.into(), root: format!("/{root}") }
    }

    /// Runs a scenario into `out`, and shows that.
    fn of(desk: &Desk, scenario: &str) -> Self {
        desk.expect(0, &format!("run {scenario} --out out --in-process"));
        Self::start(desk, "view out")
    }

    fn send(&self, request: &str, headers: &[&str]) -> TcpStream {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let headers = String::from_iter(headers.iter().map(|line| format!("{line}\r\n")));
        let request = format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n");
        socket.write_all(request.as_bytes()).unwrap();
        socket
    }

    fn request(&self, request: &str, headers: &[&str]) -> Response {
        let mut bytes = Vec::new();
        self.send(request, headers).read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap();
        Response { status: head[9..12].parse().unwrap(), head, body }
    }

    fn get(&self, path: &str) -> Response {
        self.request(&format!("GET {}{path}", self.root), &[&format!("Host: {}", self.address)])
    }

    /// The answer, with its arrays in their places.
    #[track_caller]
    pub fn ask(&self, query: &str) -> Value {
        let Response { status, body, .. } = self.get(&format!("api/{query}"));
        assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
        let (length, rest) = body.split_first_chunk().unwrap();
        let (head, arrays) = rest.split_at(u32::from_le_bytes(*length) as usize);
        assert_eq!(head.len() % 4, 0);
        let mut answer = serde_json::from_slice(head).unwrap();
        fill_in(&mut answer, arrays);
        answer
    }
}

fn fill_in(value: &mut Value, arrays: &[u8]) {
    match value {
        Value::Object(fields) if let Some(array) = fields.get("$array") => {
            let (kind, offset, count): (String, usize, usize) = parsed(array);
            assert_eq!(offset % 4, 0);
            let words = arrays[offset..].as_chunks().0.iter().copied().take(count);
            *value = match &*kind {
                "u8" => arrays[offset..][..count].into(),
                "u32" => words.map(u32::from_le_bytes).collect(),
                _ => words.map(f32::from_le_bytes).collect(),
            };
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_in(field, arrays)),
        _ => {}
    }
}

#[track_caller]
fn parsed<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}
