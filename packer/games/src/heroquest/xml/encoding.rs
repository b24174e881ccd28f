//! Holds a file's real encoding against the one that an XML reader takes it for.

use crate::shared::rules::WRONG_ENCODING;
use crate::shared::{Encoding, FileId, Finding, Piece, Source, shown, spelling};

pub(super) fn check(file: FileId, source: &Source) -> Option<Finding> {
    let Some(declared) = declared(Piece::new(file, &source.text)) else {
        let announced = source.bom && source.encoding != Encoding::Windows1252;
        return spelling::not_utf8(file, source).filter(|_| !announced);
    };
    let named = encoding_rs::Encoding::for_label(declared.text.as_bytes());
    let utf16 = named == Some(encoding_rs::UTF_16LE) || named == Some(encoding_rs::UTF_16BE);
    let agrees = match source.encoding {
        Encoding::Utf16Le | Encoding::Utf16Be => utf16,
        Encoding::Windows1252 => named == Some(encoding_rs::WINDOWS_1252),
        Encoding::Utf8 => named == Some(encoding_rs::UTF_8) || source.text.is_ascii() && !utf16,
    };
    let (label, real) = (shown(declared.text), source.encoding.name());
    let message = format!("this file declares `{label}`, but was read as {real}");
    let help = "letters may come out wrong: save it as UTF-8, and declare `encoding=\"UTF-8\"`";
    (!agrees).then(|| WRONG_ENCODING.at(declared.span, message).help(help))
}

/// The value of `encoding` in `<?xml … ?>`.
fn declared(text: Piece) -> Option<Piece> {
    let (declaration, _) = text.trim().strip_prefix("<?xml")?.until(|c| c == '>');
    let (_, rest) = declaration.text.split_once("encoding")?;
    Some(text.part(rest.split(['"', '\'']).nth(1)?))
}
