//! Inflating a stream of unknown length without letting it take the machine's memory.

use marionet_core::{Error, Limits, Result};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

/// Output beyond this is counted before any of it is kept.
const KEPT_ON_TRUST: u64 = 32 << 20;

/// The inflated bytes, and the input that follows the stream.
pub(super) fn inflate_within<'a>(
    stream: &'a [u8],
    format: DataFormat,
    limits: &Limits,
) -> Result<(Vec<u8>, &'a [u8])> {
    let mut output = Vec::new();
    let mut length = 0;
    let rest = for_each_piece(stream, format, &mut |piece| {
        length += piece.len() as u64;
        if length <= KEPT_ON_TRUST {
            output.extend_from_slice(piece);
        }
        limits.check_bytes(length)
    })?;
    if length > KEPT_ON_TRUST {
        drop(output);
        output = crate::memory::zeroed(length)?;
        output.clear();
        for_each_piece(stream, format, &mut |piece| {
            output.extend_from_slice(piece);
            Ok(())
        })?;
    }
    Ok((output, rest))
}

fn for_each_piece<'a>(
    mut stream: &'a [u8],
    format: DataFormat,
    take: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<&'a [u8]> {
    let mut state = InflateState::new_boxed(format);
    let mut piece = vec![0; 64 << 10];
    loop {
        let step = inflate(&mut state, stream, &mut piece, MZFlush::None);
        stream = &stream[step.bytes_consumed..];
        take(&piece[..step.bytes_written])?;
        match step.status {
            Ok(MZStatus::StreamEnd) => return Ok(stream),
            Ok(_) if step.bytes_consumed + step.bytes_written > 0 => {}
            Ok(_) | Err(MZError::Buf) => return Err(Error::malformed("the compressed data is cut short")),
            Err(_) => return Err(Error::malformed("the compressed data is damaged")),
        }
    }
}
