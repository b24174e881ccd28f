//! A game whose own code loads packs.

use std::sync::{Arc, LazyLock};

use modpacker_core::adding::{Addable, Addition, Request};
use modpacker_core::rules;
use modpacker_core::schema::Severity;
use modpacker_core::schema::{ByName, GameFile, Schema, Settings};
use modpacker_core::syntax::{Document, Syntax};
use modpacker_core::{Compiled, Context, Finding, Game, Logic, Rule, conclude};
use modpacker_format::{Error, Layers};

use crate::checks::{self, UserRule};
use crate::{adding, editing, frames, whole_mod};

pub(crate) struct OwnGame {
    pub schema: Schema,
    pub rules: Vec<UserRule>,
}

pub(crate) fn settings(title: &str, version: u32) -> Settings {
    use Severity::{Error, Note, Warning};

    // A game file says for certain what the game takes, so most breaches of it are errors.
    let severities: [(&Rule, &[Severity]); 9] = [
        (&rules::DUPLICATE_ID, &[Error, Warning]),
        (&rules::MISSING_FIELD, &[Error]),
        (&rules::MISSING_FILE, &[Error, Warning, Note]),
        (&rules::OUT_OF_RANGE, &[Error]),
        (&rules::REPEATED_FIELD, &[Error, Warning]),
        (&rules::UNKNOWN_FIELD, &[Error, Warning]),
        (&rules::UNKNOWN_ID, &[Error, Warning]),
        (&rules::UNKNOWN_VALUE, &[Error]),
        (&rules::WRONG_CASE, &[Error, Warning, Note]),
    ];
    let severities =
        severities.into_iter().map(|(rule, all)| (rule.name.into(), all.into())).collect();
    Settings { title: title.into(), version, severities, ..Settings::default() }
}

/// `game = "files"`: such a game without a game file.
pub fn files_only() -> Arc<dyn Game> {
    static GAME: LazyLock<Arc<OwnGame>> = LazyLock::new(|| {
        let settings = settings("any game", 1);
        let schema = Schema::of_own_game("files", settings, ByName::default(), None);
        Arc::new(OwnGame { schema, rules: Vec::new() })
    });
    GAME.clone()
}

/// The schema of an empty game file, under whose limits `infer` reads.
pub fn without_tables() -> Schema {
    Schema::of_own_game("", Settings::default(), ByName::default(), Some(GameFile::default()))
}

impl Game for OwnGame {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn rules(&self) -> Vec<&'static Rule> {
        self.rules.iter().map(|it| it.rule).collect()
    }

    fn recognise(&self, _: &str, _: &str) -> u32 {
        0
    }

    fn compile(&self, context: &Context) -> Compiled {
        let mut compiled = conclude(context, whole_mod::read(context, &self.rules), Logic::default);
        frames::point_to_sources(&mut compiled.findings, context);
        compiled
    }

    fn rules_broken_by_pack(&self, layers: [&Layers; 2]) -> Result<Vec<Finding<()>>, Error> {
        checks::broken_by_last_mod(&self.rules, &self.schema, layers)
    }

    fn syntax<'s>(&'s self, document: &Document<'_, 's>) -> Syntax<'s> {
        editing::syntax(document)
    }

    fn addable(&self) -> Vec<Addable<'_>> {
        adding::kinds(&self.schema)
    }

    fn add(&self, request: &Request) -> Result<Addition, String> {
        adding::write(request)
    }
}
