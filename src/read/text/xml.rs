//! Elements of XML, one at a time, for GraphML and GEXF.
//!
//! A DOCTYPE is passed over: nothing is fetched, and only XML's own entities are expanded.

use super::document::{Document, starts_with};
use crate::machine::heartbeat::pulse_over;
use crate::number::excerpt;
use crate::{Error, Result};
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::error::Error as _;

pub(crate) fn starts(line: &str) -> bool {
    let tag = line.strip_prefix('<').and_then(|tag| tag.split([' ', '>']).next()).unwrap_or("");
    let name = tag.split_once(':').map_or(tag, |prefixed| prefixed.1);
    ["?xml", "graphml", "gexf", "!--", "!DOCTYPE"].iter().any(|start| starts_with(name, start))
}

/// An element whose start tag has been read.
pub(crate) struct Element<'a> {
    tag: BytesStart<'a>,
    pub(crate) place: &'a str,
}

impl Element<'_> {
    pub(crate) fn is(&self, name: &str) -> bool {
        self.tag.local_name().as_ref().eq_ignore_ascii_case(name)
    }
}

pub(crate) struct Xml<'a> {
    pub(crate) document: Document<'a>,
    text: &'a str,
    reader: Reader<&'a [u8]>,
}

impl<'a> Xml<'a> {
    /// Enters the root element, which must be called `root`.
    pub(crate) fn open(document: Document<'a>, root: &str) -> Result<Self> {
        let mut reader = Reader::from_str(document.body);
        reader.config_mut().expand_empty_elements = true;
        let mut xml = Self { document, text: document.body, reader };
        match xml.child()? {
            Some(element) if element.is(root) => Ok(xml),
            _ => Err(document.error(document.body, format_args!("<{root}> is missing"))),
        }
    }

    /// Checks that nothing follows the root element, which has just ended.
    pub(crate) fn close(mut self) -> Result<()> {
        match self.child() {
            Ok(Some(extra)) => Err(self.document.error(extra.place, "a second document follows")),
            _ => Ok(()),
        }
    }

    fn place(&self) -> &'a str {
        let rest = self.text.get(self.reader.buffer_position() as usize..);
        rest.unwrap_or(self.document.end())
    }

    fn malformed(&self, place: &str, error: quick_xml::Error) -> Error {
        let cause = error.source().map_or(String::new(), |cause| format!(": {cause}"));
        self.document.error(place, format!("{error}{cause}").replace(char::is_control, " "))
    }

    /// The next element inside the open one, or `None` at its end.
    pub(crate) fn child(&mut self) -> Result<Option<Element<'a>>> {
        self.child_after(&mut String::new())
    }

    /// The same, with the text on the way added to `text`.
    fn child_after(&mut self, text: &mut String) -> Result<Option<Element<'a>>> {
        loop {
            let place = self.place();
            let event = self.reader.read_event().map_err(|error| self.malformed(place, error))?;
            pulse_over(&place[..place.len() - self.place().len()]);
            match event {
                Event::Start(tag) => return Ok(Some(Element { tag, place })),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(self.document.error(place, "the XML is cut short")),
                Event::Text(part) => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(character)) => text.push(character),
                    _ => {
                        text.push_str(resolve_xml_entity(&name).unwrap_or(&format!("&{};", &*name)))
                    }
                },
                _ => {}
            }
        }
    }

    pub(crate) fn skip(&mut self, element: &Element) -> Result<()> {
        let skipped = self.reader.read_to_end(element.tag.name());
        skipped.map(drop).map_err(|error| self.malformed(element.place, error))
    }

    /// The text up to the end of the open element.
    pub(crate) fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(inner) = self.child_after(&mut text)? {
            self.skip(&inner)?;
        }
        Ok(text.trim().into())
    }

    pub(crate) fn attribute(&self, element: &Element, name: &str) -> Result<Option<String>> {
        let fault = |error| self.malformed(element.place, error);
        for attribute in element.tag.attributes() {
            let attribute = attribute.map_err(|error| fault(error.into()))?;
            if attribute.key.as_ref().eq_ignore_ascii_case(name) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                return Ok(Some(value.map_err(fault)?.into_owned()));
            }
        }
        Ok(None)
    }

    pub(crate) fn required(&self, element: &Element, name: &str) -> Result<String> {
        let missing =
            || self.document.error(element.place, format_args!("{name}=\"...\" is missing"));
        self.attribute(element, name)?.ok_or_else(missing)
    }

    /// An attribute that is one of two pairs of spellings: no, then yes.
    pub(crate) fn choice(
        &self,
        element: &Element,
        name: &str,
        spellings: [[&str; 2]; 2],
    ) -> Result<Option<bool>> {
        let Some(value) = self.attribute(element, name)? else { return Ok(None) };
        let spelt =
            |ways: &[&str; 2]| ways.iter().any(|way| way.eq_ignore_ascii_case(value.trim()));
        let [[no, _], [yes, _]] = spellings;
        let wrong = || Error::input(format!("{name} is {:?}, not {yes} or {no}", excerpt(&value)));
        let found = spellings.iter().position(spelt).map(|at| Some(at == 1));
        found.ok_or_else(|| self.document.locate(element.place, wrong()))
    }
}

/// Text with entities such as `&#233;` and `&uuml;` resolved, as GML and Pajek have them. Any other
/// ampersand stands for itself.
pub(crate) fn unescaped(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split('&');
    let mut whole = Cow::from(pieces.next().unwrap_or(text));
    for piece in pieces.map(|piece| format!("&{piece}")) {
        whole.to_mut().push_str(&unescape(&piece).unwrap_or(Cow::from(&piece)));
    }
    whole
}
