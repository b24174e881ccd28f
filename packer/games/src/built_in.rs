//! A game whose grammar is code, and whose schema is a part of the program.

use modpacker_core::adding::{Addable, Addition, Request};
use modpacker_core::schema::Schema;
use modpacker_core::{Compiled, Game, Logic, Part, Reading, Rule, TextSyntax, conclude, syntax};
use modpacker_script::flow::{self, Program};
use modpacker_script::play::{Runtime, Scripts};

use crate::aliases::{Context, Document, Syntax};

#[derive(Clone, Copy)]
pub(crate) struct BuiltIn {
    pub schema: &'static modpacker_schemas::Embedded,
    pub rules: &'static [&'static Rule],
    pub recognise: fn(path: &str, head: &str) -> u32,
    pub read: Read,
    pub read_part: Option<fn(&Context, &Part) -> Option<Reading>>,
    pub mark: fn(&Document, &mut Syntax),
    pub adding: Option<Adding>,
    pub text_syntax: Option<TextSyntax>,
}

#[derive(Clone, Copy)]
pub(crate) struct Adding {
    pub kinds: fn(&'static Schema) -> Vec<Addable<'static>>,
    pub write: fn(&Request) -> Result<Addition, String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Read {
    Records(fn(&Context) -> Reading),
    WithScripts(fn(&Context) -> (Reading, Program), &'static dyn Runtime),
}

impl Game for BuiltIn {
    fn schema(&self) -> &Schema {
        self.schema
    }

    fn name(&self) -> &'static str {
        self.schema.name
    }

    fn rules(&self) -> Vec<&'static Rule> {
        match self.read {
            Read::Records(_) => self.rules.into(),
            Read::WithScripts(..) => [flow::rules::ALL, self.rules].concat(),
        }
    }

    fn recognise(&self, path: &str, head: &str) -> u32 {
        (self.recognise)(path, head)
    }

    fn compile(&self, context: &modpacker_core::Context) -> Compiled {
        let context = &Context { schema: self.schema, ..*context };
        let (read, runtime) = match self.read {
            Read::Records(read) => return conclude(context, read(context), Logic::default),
            Read::WithScripts(read, runtime) => (read, runtime),
        };

        let (reading, program) = read(context);
        conclude(context, reading, || {
            let (mut logic, possible) = flow::check(&program, runtime, context);
            if let Some(possible) = possible {
                logic.scripts = Some(Box::new(Scripts { program, possible, runtime }));
            }
            logic
        })
    }

    fn read_part(&self, context: &modpacker_core::Context, part: &Part) -> Option<Reading> {
        self.read_part?(&Context { schema: self.schema, ..*context }, part)
    }

    fn syntax<'s>(&'s self, document: &syntax::Document<'_, 's>) -> syntax::Syntax<'s> {
        let document =
            Document { schema: self.schema, wanted: document.wanted.clone(), ..*document };
        let mut syntax = Syntax::default();
        (self.mark)(&document, &mut syntax);
        syntax
    }

    fn text_syntax(&self) -> Option<TextSyntax> {
        self.text_syntax
    }

    fn addable(&self) -> Vec<Addable<'_>> {
        self.adding.map_or_else(Vec::new, |adding| (adding.kinds)(self.schema))
    }

    fn add(&self, request: &Request) -> Result<Addition, String> {
        self.adding.map_or_else(|| Ok(Addition::default()), |adding| (adding.write)(request))
    }
}
