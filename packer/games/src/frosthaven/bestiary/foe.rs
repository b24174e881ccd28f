//! `begin-foe … end-foe`.

use modpacker_core::rules::{MISSING_FIELD, REPEATED_FIELD};
use modpacker_core::schema::Severity;
use modpacker_core::{Span, one_of};
use modpacker_format::Fields;

use super::super::decoded::quoted;
use super::super::group;
use super::super::rules::{APP_QUIRK, TOO_MANY_FIGURES};
use super::parser::{Parser, same_letters};
use super::tokens::{Block, TokenKind};
use super::{Foe, Named};

const MAX_FIGURES: usize = 10;
/// The app takes no other spelling, such as `02`.
const PARTIES: [&str; 3] = ["2", "3", "4"];

/// What one figure is for each size of party, and where that is written.
type Figure = [Option<(&'static str, Span)>; PARTIES.len()];

fn starts_figure(parser: &Parser) -> bool {
    parser.sees(b'<')
}

impl Parser<'_> {
    pub(super) fn foe(&mut self, begin: Span) {
        let named = self.named();
        let numbering = named.and_then(|named| self.numbering(named));
        if numbering.is_none() {
            self.skip_until(starts_figure);
        }
        let mut figures = Vec::new();
        let is_whole = self.items((Block::Foe, begin), starts_figure, |parser| {
            parser.figure().map(|figure| figures.push(figure))
        });
        if figures.is_empty() && is_whole && numbering.is_some() {
            let finding =
                MISSING_FIELD.at(begin, "this foe has no figure").severity(Severity::Error);
            self.findings.push(finding.help("add one, as in `<[2 normal] [3 normal] [4 elite]>`"));
        }
        self.count_figures(&figures);
        let figures = figures.iter().map(|figure| {
            let entries = PARTIES.into_iter().zip(figure);
            entries.map(|(party, entry)| (party, entry.map(|(kind, _)| kind))).collect::<Fields>()
        });
        let (numbering, figures) = (numbering.unwrap_or_default(), figures.collect());
        if let Some(named) = named {
            self.bestiary.foes.push(Foe { named, numbering, figures });
        }
    }

    fn choices(&self, field: &str) -> impl Iterator<Item = &'static str> + Clone + use<> {
        group(self.schema, "foes", "groups")[field].values().iter().map(String::as_str)
    }

    fn numbering(&mut self, named: Named) -> Option<&'static str> {
        const NUMBERING: &str = "numbering";
        let mut choices = self.choices("numbering");
        if !self.sees(b'(') {
            return choices.next();
        }
        let open = self.advance();
        let word = self.next().text;
        let joined =
            |it: &&str| word.strip_prefix(it).is_some_and(|it| same_letters(it, NUMBERING));
        let choice = if let Some(choice) = choices.clone().find(joined) {
            self.advance();
            choice
        } else {
            let choice = self.word(choices, false)?;
            self.word([NUMBERING].into_iter(), true)?;
            choice
        };
        let close = self.mark(b')')?;
        if !named.has_own_set {
            let message =
                "the app reads a numbering only after a set, though its guide allows it alone";
            let set = format!("(\"{}\") (", named.set.text);
            let works = quoted(&format!("{set}{choice} {NUMBERING})"));
            let finding = APP_QUIRK.at(open.span.to(close), message).fix(open.span, set);
            self.findings.push(finding.help(format!("this is a quirk of the app: write {works}")));
        }
        Some(choice)
    }

    fn figure(&mut self) -> Option<Figure> {
        if !self.sees(b'<') {
            return self
                .expected("a figure, as in `<[2 normal] [3 normal] [4 elite]>`, or `end-foe`");
        }
        let (open, mut figure) = (self.advance().span, Figure::default());
        while self.sees(b'[') {
            self.advance();
            let is_number = self.peek(0) == TokenKind::Integer;
            let Some(party) = PARTIES.iter().position(|it| is_number && *it == self.next().text)
            else {
                return self.expected(&format!("{} characters", one_of(PARTIES)));
            };
            let at = self.advance().span;
            let kind = self.word(self.choices("figures"), false)?;
            self.mark(b']')?;
            if let Some((_, earlier)) = figure[party].replace((kind, at)) {
                let message =
                    format!("this figure has two entries for {} characters", PARTIES[party]);
                self.findings.push(
                    REPEATED_FIELD.at(at, message).related(earlier, "the app ignores this one"),
                );
            }
        }
        if !self.sees(b'>') {
            return self.expected("an entry, as in `[2 normal]`, or `>`");
        }
        self.close_tightly();
        let lacking = PARTIES.iter().zip(&figure).filter(|(_, entry)| entry.is_none());
        let lacking: Vec<_> = lacking.map(|(party, _)| party).collect();
        if let Some(first) = lacking.first() {
            let message = format!("this figure has no entry for {} characters", one_of(&lacking));
            let finding =
                MISSING_FIELD.at(open.to(self.last().span), message).severity(Severity::Error);
            self.findings.push(finding.help(format!("to leave it out, write `[{first} absent]`")));
        }
        Some(figure)
    }

    fn count_figures(&mut self, figures: &[Figure]) {
        let crowds = PARTIES.iter().enumerate().filter_map(|(at, party)| {
            let present =
                figures.iter().filter_map(|figure| figure[at]).filter(|it| it.0 != "absent");
            let (_, surplus) = present.clone().nth(MAX_FIGURES)?;
            Some((surplus, format!("{} figures with {party} characters", present.count())))
        });
        let (places, crowds): (Vec<_>, Vec<_>) = crowds.unzip();
        if let Some(at) = places.into_iter().min() {
            let finding =
                TOO_MANY_FIGURES.at(at, format!("this foe has {}", crowds.join(", and ")));
            let help =
                format!("the app fails in play with more than {MAX_FIGURES}: make some `absent`");
            self.findings.push(finding.help(help));
        }
    }
}
