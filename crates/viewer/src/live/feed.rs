//! Copies a kernel's recording into a scratch file, which is then shown like any other.

use super::Link;
use crate::Run;
use anyhow::{Context, Result, anyhow, bail};
use rescuesim_proto::{Finish, Pass, WatchRequest, WatchResponse};
use rescuesim_record::{BadInput, Recording};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, atomic::Ordering};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;
use tokio::runtime::Runtime;
use tonic::{Code, Streaming};

/// For a lost connection to come back, as when a tunnel is started again.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(200);

pub struct Feed {
    runtime: Runtime,
    link: Arc<Link>,
    news: Streaming<WatchResponse>,
    bytes: u64,
}

impl Feed {
    /// `address` is the kernel's host and port.
    pub fn connect(address: &str, token: &str) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let link = Link { address: address.into(), token: token.into(), is_held: false.into() };
        let news = runtime.block_on(watch(&link, 0))?;
        Ok(Self { runtime, link: link.into(), news, bytes: 0 })
    }

    /// Waits for the run to start, and goes on copying on a thread of its own. The copy is in
    /// `folder`, but loses its name as soon as it can be shown, so that no crash leaves it behind.
    pub fn follow(mut self, folder: &Path) -> Result<Arc<Run>> {
        let mut piece = self.next_before_start()?;
        while piece.recording.is_empty() {
            piece = self.next_before_start()?;
        }
        let mut copy = NamedTempFile::new_in(folder)
            .with_context(|| format!("cannot copy the run to {}", folder.display()))?;
        loop {
            copy.write_all(&piece.recording).context(NO_COPY)?;
            if !Recording::lacks_start(copy.path()) {
                break;
            }
            piece = self.next_before_start()?;
        }
        let (run, copy) = (Run::follow(copy.path(), self.link.clone())?, copy.into_file());
        let shown = run.clone();
        thread::Builder::new().name("feed".into()).spawn(move || {
            shown.ended(match self.copy_rest(copy) {
                Ok(Finish { error }) if error.is_empty() => None,
                Ok(Finish { error }) => Some(format!("The run ended early: {error}")),
                Err(error) => {
                    tracing::warn!("the viewer no longer follows the run: {error:#}");
                    Some(format!("The viewer no longer follows the run: {error}"))
                }
            })
        })?;
        Ok(run)
    }

    fn next_before_start(&mut self) -> Result<WatchResponse> {
        let news = self.next()?;
        match news.finish {
            Some(Finish { error }) => bail!("the run ended before its first cycle: {error}"),
            None => Ok(news),
        }
    }

    fn copy_rest(&mut self, mut copy: File) -> Result<Finish> {
        loop {
            let WatchResponse { recording, finish, .. } = self.next()?;
            copy.write_all(&recording).context(NO_COPY)?;
            if let Some(finish) = finish {
                return Ok(finish);
            }
        }
    }

    fn next(&mut self) -> Result<WatchResponse> {
        let mut lost = None;
        loop {
            if let Ok(Some(news)) = self.runtime.block_on(self.news.message()) {
                self.bytes += news.recording.len() as u64;
                self.link.is_held.store(news.held, Ordering::Relaxed);
                return Ok(news);
            }
            self.call_again(*lost.get_or_insert_with(Instant::now))?;
        }
    }

    fn call_again(&mut self, lost: Instant) -> Result<()> {
        while lost.elapsed() < PATIENCE {
            thread::sleep(RETRY_INTERVAL);
            match self.runtime.block_on(watch(&self.link, self.bytes)) {
                Ok(news) => {
                    self.news = news;
                    return Ok(());
                }
                // Another run has the port by now.
                Err(error) if error.is::<BadInput>() => break,
                Err(_) => {}
            }
        }
        bail!("the kernel at {} has gone", self.link.address)
    }
}

const NO_COPY: &str = "its copy of the run cannot be written";

async fn watch(link: &Link, from_byte: u64) -> Result<Streaming<WatchResponse>> {
    let request = WatchRequest { pass: Some(Pass::new(&link.token)), from_byte };
    let answer = link.dial().await?.watch(request).await.map_err(|status| {
        let (address, why) = (&link.address, status.message());
        match status.code() {
            Code::Unauthenticated | Code::FailedPrecondition => {
                BadInput(format!("the kernel at {address} refuses this viewer: {why}")).into()
            }
            _ => anyhow!("what answers at {address} is no kernel that can be watched: {status}"),
        }
    });
    Ok(answer?.into_inner())
}
