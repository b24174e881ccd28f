//! Tells paperdoll parts by the names of their pictures.

use foldhash::HashMap;
use modpacker_core::adding::{Addition, Request, Subject};
use modpacker_core::one_of;
use modpacker_core::stem;

use super::layout::Block;

/// Each type, with the words that speak for it. Of two in one name, the earlier here counts.
const TYPES: [(&str, &[&str]); 5] = [
    ("hair_back", &["hairback", "backhair"]),
    ("hair_front", &["hairfront", "fronthair", "fringe", "bangs"]),
    ("mouth", &["mouth", "mouths", "lips"]),
    ("eyes", &["eyes", "eye"]),
    ("head", &["head", "heads", "face", "faces"]),
];
/// These tell the side of a hair, in a name that speaks for no other type.
const SIDES: [(&str, &str); 2] = [("hair_back", "back"), ("hair_front", "front")];

pub(super) fn types() -> impl Iterator<Item = &'static str> {
    TYPES.into_iter().map(|(name, _)| name)
}

/// The textures that the parts lack, and then the parts.
pub(super) fn blocks(request: &Request, addition: &mut Addition) -> Result<Vec<Block>, String> {
    let given = types().find(|name| *name == request.kind.word);
    let mut typed = Vec::new();
    for subject in request.subjects {
        let name = subject.asset.as_ref().map_or(subject.id.as_str(), |asset| asset.path);
        match given.or_else(|| type_of(name)) {
            Some(word) => typed.push((word, subject)),
            None if request.subjects.len() == 1 && subject.asset.is_none() => {
                return Err(format!("give its type as the kind: {}", one_of(types())));
            }
            None => addition.remarks.push(format!(
                "{name}, whose name tells no type: give {} as the kind",
                one_of(types())
            )),
        }
    }

    let hairs = Hairs::of(&typed, request);
    let (mut textures, mut parts) = (Vec::new(), Vec::new());
    for &(word, subject @ Subject { id, asset }) in &typed {
        match asset {
            Some(asset) if asset.holder.is_none() => {
                let fields = vec![("path", asset.path.into())];
                textures.push(Block { word: "tex", id: id.clone(), fields });
            }
            Some(_) => {}
            None => addition.leave_to_fill("gfx"),
        }

        let texture = asset.as_ref().and_then(|asset| asset.holder).unwrap_or(id);
        let mut fields = vec![("gfx", texture.into())];
        fields.extend(hairs.tag(word, subject).map(|tag| ("tag", tag)));
        parts.push(Block { word, id: id.clone(), fields });
    }
    textures.append(&mut parts);
    Ok(textures)
}

/// In lower case: `mossHair_back2` has `moss`, `hair`, `back` and `2`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if previous.is_lowercase() && c.is_uppercase() || previous.is_numeric() != c.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// The file's own name counts before its folder's.
fn type_of(path: &str) -> Option<&'static str> {
    let folder = path.rsplit('/').nth(1).unwrap_or_default();
    let (own, of_folder) = (words(stem(path)), words(folder));
    let whole = |words: &[String]| {
        let has = |sign: &str| words.iter().any(|word| word == sign);
        let side = SIDES.into_iter().find(|(_, side)| has(side)).map(|(name, _)| name);
        let named = TYPES.into_iter().find(|(_, signs)| signs.iter().any(|sign| has(sign)));
        let named = named.map(|(name, _)| name);
        if has("hair") { side.or(named) } else { named.or(side) }
    };
    // As in `frogmouth`. A short word ends too many others.
    let at_the_end = || {
        let ends = |sign: &&str| sign.len() > 3 && own.iter().any(|word| word.ends_with(sign));
        TYPES.into_iter().find(|(_, signs)| signs[..1].iter().any(ends)).map(|(name, _)| name)
    };
    whole(&own).or_else(|| whole(&of_folder)).or_else(at_the_end)
}

/// What is left of a hair's name without the words for its type: `moss` of `moss_hair_back`.
fn hairdo(name: &str) -> String {
    let signs = TYPES[..2].iter().flat_map(|(_, signs)| *signs).copied();
    let signs = Vec::from_iter(signs.chain(SIDES.map(|(_, side)| side)).chain(["hair"]));
    let mut words = words(name);
    words.retain(|word| !signs.contains(&word.as_str()));
    words.join("_")
}

fn hairdo_of(subject: &Subject) -> String {
    hairdo(subject.asset.as_ref().map_or(&subject.id, |asset| stem(asset.path)))
}

/// By a part's type and its hairdo: the tag that its partner is to have.
struct Hairs(HashMap<(&'static str, String), String>);

impl Hairs {
    fn of(new: &[(&'static str, &Subject)], request: &Request) -> Self {
        let tagged = request.records_of("doll_parts").iter().filter_map(|part| {
            let word = types().find(|word| part.get("type") == Some((*word).into()))?;
            Some(((word, hairdo(&part.id)), part.get("tag")?.as_str()?.to_owned()))
        });
        let new = new.iter().map(|(word, subject)| {
            let name = hairdo_of(subject);
            let tag = if name.is_empty() { "hair".into() } else { name.clone() };
            ((*word, name), tag)
        });
        Self(tagged.chain(new).collect())
    }

    /// A front and a back hair of one name go together. A front hair with a tag that no back hair
    /// has is never offered, so one without a partner gets none.
    fn tag(&self, word: &str, subject: &Subject) -> Option<String> {
        let side = SIDES.iter().position(|(name, _)| *name == word)?;
        self.0.get(&(SIDES[1 - side].0, hairdo_of(subject))).cloned()
    }
}
