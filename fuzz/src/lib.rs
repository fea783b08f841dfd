//! What the fuzz targets share.

pub mod case;
pub mod text;
