//! Code for a game file's tables. `lower` makes one `Model` of them, and each language prints that.

mod csharp;
mod json_schema;
pub mod lists;
mod lower;
mod model;
mod names;
mod rust;
mod text;
mod typescript;

pub use self::csharp::csharp;
pub use self::json_schema::table_schemas;
pub use self::model::{Constant, Constants};
pub use self::rust::rust;
pub use self::typescript::typescript;
