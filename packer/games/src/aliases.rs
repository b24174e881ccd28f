//! The schema of a built-in game stays for good, so its code need not name that lifetime.

use modpacker_core::syntax;

pub(crate) type Context<'a> = modpacker_core::Context<'a, 'static>;
pub(crate) type Key = modpacker_core::Key<'static>;
pub(crate) type Document<'a> = syntax::Document<'a, 'static>;
pub(crate) type Syntax = syntax::Syntax<'static>;
pub(crate) type Meaning = syntax::Meaning<'static>;
pub(crate) type Words = syntax::Words<'static>;
pub(crate) type Call = syntax::Call<'static>;
