//! Cuts large messages into pieces that a default gRPC client accepts, and joins them again.

use bytes::{Bytes, BytesMut};
use prost::Message;
use rescuesim_proto::{Fragment, FromKernel, JoinRequest, JoinResponse, ToKernel};
use tonic::Status;

const FRAGMENT_BYTES: usize = 1 << 20;

/// The message type of either direction of the stream.
pub trait Envelope: Message + Default {
    fn from_fragment(fragment: Fragment) -> Self;
    fn as_fragment(&self) -> Option<&Fragment>;
}

macro_rules! envelope {
    ($message:ty, $body:ident) => {
        impl Envelope for $message {
            fn from_fragment(fragment: Fragment) -> Self {
                Self { body: Some($body::Fragment(fragment)) }
            }

            fn as_fragment(&self) -> Option<&Fragment> {
                if let Some($body::Fragment(fragment)) = &self.body { Some(fragment) } else { None }
            }
        }
    };
}
envelope!(JoinRequest, ToKernel);
envelope!(JoinResponse, FromKernel);

pub fn split<E: Envelope>(message: E) -> Vec<E> {
    if message.encoded_len() <= FRAGMENT_BYTES {
        return vec![message];
    }
    let mut rest = Bytes::from(message.encode_to_vec());
    let next_piece = || {
        let data = rest.split_to(rest.len().min(FRAGMENT_BYTES));
        (!data.is_empty()).then(|| E::from_fragment(Fragment { data, last: rest.is_empty() }))
    };
    std::iter::from_fn(next_piece).collect()
}

pub struct Assembler {
    received: BytesMut,
    max_bytes: usize,
}

impl Assembler {
    pub fn new(max_bytes: usize) -> Self {
        Self { received: BytesMut::new(), max_bytes }
    }

    /// The whole message, once there is one.
    pub fn push<E: Envelope>(&mut self, message: E) -> Result<Option<E>, Status> {
        let Some(fragment) = message.as_fragment() else { return Ok(Some(message)) };
        if self.received.len() + fragment.data.len() > self.max_bytes {
            return Err(Status::out_of_range(format!(
                "a message is over {} bytes",
                self.max_bytes
            )));
        }
        self.received.extend_from_slice(&fragment.data);
        let whole = fragment.last.then(|| E::decode(self.received.split().freeze())).transpose();
        whole.map_err(|error| {
            Status::invalid_argument(format!("fragments make no message: {error}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_proto::Saved;

    fn saved(bytes: usize) -> JoinRequest {
        let state = (0..bytes).map(|index| (index % 251) as u8).collect();
        JoinRequest { body: Some(ToKernel::Saved(Saved { cycle: 1, state })) }
    }

    #[test]
    fn messages_of_any_size_arrive_whole_in_small_pieces() {
        let mut assembler = Assembler::new(usize::MAX);
        for bytes in [0, FRAGMENT_BYTES, 5 * FRAGMENT_BYTES + 3, 10] {
            let pieces = split(saved(bytes));
            assert!(pieces.iter().all(|piece| piece.encoded_len() < 2 * FRAGMENT_BYTES));
            let whole: Vec<_> =
                pieces.into_iter().filter_map(|piece| assembler.push(piece).unwrap()).collect();
            assert!(whole == [saved(bytes)]);
        }
    }

    #[test]
    fn a_message_past_the_limit_is_refused() {
        let mut assembler = Assembler::new(2 * FRAGMENT_BYTES);
        let error = split(saved(3 * FRAGMENT_BYTES))
            .into_iter()
            .find_map(|piece| assembler.push(piece).err());
        assert_eq!(error.unwrap().code(), tonic::Code::OutOfRange);
    }
}
