//! `where`.
