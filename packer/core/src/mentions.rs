//! The ids that the rows of one file name. They may be millions, and most come again and again, so
//! each is kept once, and its uses are small.

use foldhash::HashMap;

use super::{Name, Reference, Span};
use crate::schema::{Role, Severity};

#[derive(Clone, Default)]
pub struct Mentions {
    pub ids: Vec<Mentioned>,
    pub uses: Vec<Mention>,
    /// The position among the stored records of the file's first.
    pub first_row: u32,
    /// The position in `ids` of each, by the address of its `to`. Only needed while the file is read.
    positions: HashMap<(usize, Role, bool, Name), u32>,
}

#[derive(Clone)]
pub struct Mentioned {
    pub to: &'static [String],
    pub role: Role,
    pub id: Name,
    pub may_be_absent: bool,
    /// It names a record that is only a parent.
    pub is_template: bool,
}

#[derive(Clone, Copy)]
pub struct Mention {
    /// A position in [`Mentions::ids`].
    pub id: u32,
    pub span: Span,
    /// Counted from the file's first, or [`Self::NO_ROW`].
    pub row: u32,
}

impl Mention {
    /// For a row that gave no record.
    pub const NO_ROW: u32 = u32::MAX;
}

impl Mentions {
    #[inline]
    pub fn add(
        &mut self,
        Mentioned { to, role, id, may_be_absent, is_template }: Mentioned,
        span: Span,
        row: u32,
    ) {
        let key = (to.as_ptr().addr(), role, may_be_absent, id);
        let id = *self.positions.entry(key).or_insert_with_key(|(.., id)| {
            self.ids.push(Mentioned { to, role, id: id.clone(), may_be_absent, is_template });
            self.ids.len() as u32 - 1
        });
        self.uses.push(Mention { id, span, row });
    }

    #[must_use]
    pub fn finish(mut self) -> Self {
        self.ids.shrink_to_fit();
        self.uses.shrink_to_fit();
        Self { positions: HashMap::default(), ..self }
    }

    pub(super) fn reference(&self, used: Mention, owner: Option<u32>) -> Reference {
        let Mentioned { to, role, id, may_be_absent, is_template } = &self.ids[used.id as usize];
        Reference {
            role: *role,
            severity: Some(if *may_be_absent { Severity::Warning } else { Severity::Error }),
            owner,
            help: is_template.then_some(
                "a template has this name, but it is only a parent, and is not in the pack",
            ),
            ..Reference::new(to, id.clone(), used.span)
        }
    }
}
