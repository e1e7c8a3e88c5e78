//! Asks a viewer's server what its page would.

use crate::support::Running;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

pub struct Page {
    host: String,
    root: String,
}

impl Page {
    pub fn of(viewer: &mut Running) -> Self {
        let url = viewer.first_line();
        let (host, root) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { host: host.into(), root: root.into() }
    }

    /// As somebody would ask who has found only the port.
    pub fn without_secret(&self) -> Self {
        Self { host: self.host.clone(), root: String::new() }
    }

    /// Returns the status, and the connection at the start of the body.
    pub fn ask(&self, method: &str, route: &str) -> (u16, BufReader<TcpStream>) {
        let (Self { host, root }, mut socket) = (self, TcpStream::connect(&self.host).unwrap());
        let request = format!("{method} /{root}api/{route} HTTP/1.0\r\nHost: {host}\r\n\r\n");
        socket.write_all(request.as_bytes()).unwrap();
        let mut answer = BufReader::new(socket);
        let head = answer.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        (Vec::from_iter(head)[0].split(' ').nth(1).unwrap().parse().unwrap(), answer)
    }

    /// The JSON of an answer, without its arrays.
    #[track_caller]
    pub fn get(&self, route: &str) -> Value {
        let ((status, mut answer), mut body) = (self.ask("GET", route), Vec::new());
        answer.read_to_end(&mut body).unwrap();
        assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
        let (length, rest) = body.split_first_chunk().unwrap();
        serde_json::from_slice(&rest[..u32::from_le_bytes(*length) as usize]).unwrap()
    }
}
