//! `begin-ability-deck … end-ability-deck`.

use modpacker_core::{Draft, Span, plural};

use super::super::rules::ABILITY_CARDS;
use super::super::{ability, group};
use super::parser::Parser;
use super::tokens::{Block, TokenKind};
use super::{Card, Deck};
use crate::aliases::Key;

fn starts_card(parser: &Parser) -> bool {
    parser.sees(b'[') && parser.peek(1) == TokenKind::Text
}

impl<'a> Parser<'a> {
    pub(super) fn deck(&mut self, begin: Span) {
        let set = self.name("the set's name").filter(|set| !set.is_empty());
        if set.is_none() {
            self.lose_head(starts_card);
        }
        let mut cards = Vec::new();
        let is_whole = self.items((Block::Deck, begin), starts_card, |parser| {
            parser.card().map(|card| cards.push(card))
        });
        let wanted = self.schema.tables["decks"].fields["cards"].exact_len().unwrap_or_default();
        if cards.len() > wanted || cards.len() < wanted && is_whole && set.is_some() {
            let message = format!("this deck has {}, not {wanted}", plural(cards.len(), "card"));
            let help = format!("the app needs exactly {wanted}; a card may be repeated");
            self.findings.push(ABILITY_CARDS.at(begin, message).help(help));
        }
        if let Some(set) = set {
            self.bestiary.decks.push(Deck { set, cards });
        }
    }

    fn card(&mut self) -> Option<Card<'a>> {
        if !self.sees(b'[') {
            return self.expected("a card, as in `[\"Name\" 50 {…}]`, or `end-ability-deck`");
        }
        let schema = group(self.schema, "decks", "cards");
        let mut draft = Draft::group(schema, "card", self.advance().span);
        let name = self.name("the card's name")?;
        let initiative = self.number(&mut draft, Key::of(schema, "initiative"))?;
        let shuffle = self.peek(0) == TokenKind::Word;
        if shuffle {
            self.word(["shuffle"].into_iter(), false)?;
        }

        let open = self.next().span;
        let texts = self.list(|parser| parser.text("an ability"))?;
        if texts.is_empty() {
            let finding = ABILITY_CARDS.at(open.to(self.last().span), "this card has no ability");
            self.findings.push(finding.help("the app needs one: for a blank card, write `{\"\"}`"));
        }
        let abilities = texts.into_iter().map(|text| {
            ability::check_words(text, &mut self.findings);
            (text.text, ability::pattern_paths(text, &mut self.findings))
        });
        let abilities = abilities.collect();
        self.mark(b']')?;
        let fields = draft.record.fields.with("name", name.text).with("initiative", initiative);
        Some(Card { fields: fields.with("shuffle", shuffle), abilities })
    }
}
