//! Checks a file's real encoding against the one that an XML reader takes it for.

use modpacker_core::rules::WRONG_ENCODING;
use modpacker_core::{Encoding, FileId, Finding, Piece, Source, shown, spelling, xml_encoding};

pub(super) fn check(file: FileId, source: &Source) -> Option<Finding> {
    let text = Piece::new(file, &source.text);
    let Some(declared) = xml_encoding(text.text).map(|label| text.part(label)) else {
        let announced = source.bom && source.encoding != Encoding::Windows1252;
        return if announced { None } else { spelling::not_utf8(file, source) };
    };
    let named = encoding_rs::Encoding::for_label(declared.text.as_bytes());
    let utf16 = named == Some(encoding_rs::UTF_16LE) || named == Some(encoding_rs::UTF_16BE);
    let agrees = match source.encoding {
        Encoding::Utf16Le | Encoding::Utf16Be => utf16,
        Encoding::Windows1252 => named == Some(encoding_rs::WINDOWS_1252),
        Encoding::Declared(page) => named == Some(page),
        Encoding::Utf8 => named == Some(encoding_rs::UTF_8) || source.text.is_ascii() && !utf16,
    };
    if agrees {
        return None;
    }

    let (label, real) = (shown(declared.text), source.encoding.name());
    let message = format!("this file declares `{label}`, but was read as {real}");
    let help = "letters may come out wrong: save it as UTF-8, and declare `encoding=\"UTF-8\"`";
    Some(WRONG_ENCODING.at(declared.span, message).help(help))
}
