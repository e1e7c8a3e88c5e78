//! The messages and gRPC stubs generated from `proto/`, and short ways to make some of them.

#![expect(clippy::large_enum_variant, reason = "envelopes are passed on, never stored in bulk")]

mod constructors;

tonic::include_proto!("rescuesim.v1");

pub use join_request::Body as ToKernel;
pub use join_response::Body as FromKernel;

pub const PROTOCOL_VERSION: u32 = 1;

/// A `FileDescriptorSet` of the whole contract, for reflection and recordings.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
