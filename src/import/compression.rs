//! The ways in which joblib compresses a pickle. Gzip is undone earlier, as for any file.

use std::io::Read;

use crate::data::limits;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Compression {
    Zlib,
    Bzip2,
    Xz,
    Lzma,
    Lz4,
}

pub(super) fn detect(bytes: &[u8]) -> Option<Compression> {
    // A table can start with `x^`, as zlib does.
    let mut first = [0];
    let mut unpacks = || flate2::read::ZlibDecoder::new(bytes).read_exact(&mut first).is_ok() && first == [0x80];
    match bytes {
        [0x78, ..] if unpacks() => Some(Compression::Zlib),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => Some(Compression::Bzip2),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Compression::Xz),
        [0x5d, 0, 0, ..] => Some(Compression::Lzma),
        [0x04, 0x22, 0x4d, 0x18, ..] => Some(Compression::Lz4),
        _ => None,
    }
}

fn decoder<'a>(compression: Compression, bytes: &'a [u8]) -> std::io::Result<Box<dyn Read + 'a>> {
    #[cfg(feature = "compression")]
    const MOST_DICTIONARY_KB: u32 = 1 << 17;
    Ok(match compression {
        Compression::Zlib => Box::new(flate2::read::ZlibDecoder::new(bytes)),
        #[cfg(feature = "compression")]
        Compression::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(bytes)),
        #[cfg(feature = "compression")]
        Compression::Xz => Box::new(lzma_rust2::XzReader::new(bytes, true)),
        #[cfg(feature = "compression")]
        Compression::Lzma => Box::new(lzma_rust2::LzmaReader::new_mem_limit(bytes, MOST_DICTIONARY_KB, None)?),
        #[cfg(feature = "compression")]
        Compression::Lz4 => Box::new(lz4_flex::frame::FrameDecoder::new(bytes)),
        #[cfg(not(feature = "compression"))]
        _ => {
            return Err(std::io::Error::other(
                "turn on the `compression` feature of the treegen crate that you depend on",
            ));
        }
    })
}

pub(super) fn unpack(compression: Compression, bytes: &[u8]) -> Result<Vec<u8>> {
    let unreadable = |error| Error::data(format!("cannot unpack the file: {error}"));
    let mut reader = decoder(compression, bytes).map_err(unreadable)?;
    let mut unpacked = vec![0];
    reader.read_exact(&mut unpacked).map_err(unreadable)?;
    if unpacked != [0x80] {
        return Err(
            Error::data("this compressed file is not a joblib model").help("unpack it first; a table may be gzipped")
        );
    }
    reader.take(limits::UNPACKED_BYTES.most as u64).read_to_end(&mut unpacked).map_err(unreadable)?;
    limits::UNPACKED_BYTES.check(unpacked.len())?;
    Ok(unpacked)
}
