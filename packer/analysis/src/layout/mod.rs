//! The bytes of a release: its manifest, its pack and its zip. They go to any writer, and the
//! compressor is passed in.

mod blobs;
mod contents;
mod in_memory;
mod links;
pub(crate) mod placement;
mod zip;

pub use self::blobs::{Deflate, order, store, store_file, stream_file};
pub use self::contents::{Contents, files_manifest};
pub use self::in_memory::{Built, build};
pub use self::placement::Placement;
pub use self::zip::Zip;
