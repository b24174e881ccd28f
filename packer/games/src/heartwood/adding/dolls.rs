//! Tells paperdoll parts by the names of their pictures.

use foldhash::HashMap;
use modpacker_core::adding::{Addition, Request, Subject};
use modpacker_core::{one_of, stem};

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

pub(super) struct Dolls {
    /// Those that the parts lack.
    pub textures: Vec<Block>,
    pub parts: Vec<Block>,
}

pub(super) fn blocks(request: &Request, addition: &mut Addition) -> Result<Dolls, String> {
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
    Ok(Dolls { textures, parts })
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

fn folder_of(path: &str) -> &str {
    path.rsplit('/').nth(1).unwrap_or_default()
}

fn is_hair(name: &str) -> bool {
    SIDES.iter().any(|(hair, _)| *hair == name)
}

fn type_of(path: &str) -> Option<&'static str> {
    let (own, of_folder) = (words(stem(path)), words(folder_of(path)));

    // A folder that is named for one type holds only that. But `faces` may hold every layer.
    let folder = of_folder.concat();
    if let Some((name, _)) = TYPES.into_iter().find(|(_, signs)| signs.contains(&folder.as_str()))
        && name != "head"
    {
        return Some(name);
    }

    // As in `frogmouth`. The other words for a type end too many that mean something else.
    let at_the_end = || {
        let ends_one = |sign: &str| own.iter().any(|word| word.ends_with(sign));
        TYPES.into_iter().find(|(_, signs)| ends_one(signs[0])).map(|(name, _)| name)
    };
    let by_folder = type_in(&of_folder);
    let name = match type_in(&own) {
        Some(name) => name,
        None if by_folder.is_some_and(is_hair) => by_folder?,
        None => at_the_end().or(by_folder)?,
    };

    // `forehead_hair` and `hair/redhead` are no heads, though they tell no side.
    let says_hair = folder == "hair" || own.iter().any(|word| word == "hair");
    if says_hair && !is_hair(name) { None } else { Some(name) }
}

fn type_in(words: &[String]) -> Option<&'static str> {
    let has = |sign: &str| words.iter().any(|word| word == sign);
    let side = SIDES.into_iter().find(|(_, side)| has(side)).map(|(name, _)| name);
    let named = TYPES.into_iter().find(|(_, signs)| signs.iter().any(|sign| has(sign)));
    let named = named.map(|(name, _)| name);
    if has("hair") { side.or(named) } else { named.or(side) }
}

/// What is left of a hair's name without the words for its type: `moss` of `moss_hair_back`, and
/// of `mosshairback`.
fn hairdo(name: &str) -> String {
    let signs = TYPES.into_iter().filter(|(name, _)| is_hair(name)).flat_map(|(_, signs)| signs);
    let mut rest = Vec::new();
    for word in words(name) {
        let start = signs.clone().find_map(|sign| word.strip_suffix(sign)).unwrap_or(&word);
        if !matches!(start, "" | "hair" | "back" | "front") {
            rest.push(start.to_owned());
        }
    }
    rest.join("_")
}

/// Where each hero has a folder, that alone tells one `hair_back.png` from the next.
fn hairdo_of(subject: &Subject) -> String {
    let Some(asset) = &subject.asset else { return hairdo(&subject.id) };
    let own = hairdo(stem(asset.path));
    if own.contains(char::is_alphabetic) {
        own
    } else {
        hairdo(&format!("{} {own}", folder_of(asset.path)))
    }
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
