//! Outfits as JSON. A key that is not known is an error, since it is most likely a misspelt one.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec2;
use marionet_core::json::{Tape, Value, quote};
use marionet_core::{Color, Error, Limits, Result, text};

use super::swap::Placing;
use super::{Fit, Item, Outfit, Swap};

const VERSION: u32 = 1;

impl Outfit {
    /// Reads an outfit file. `name` is only for messages.
    ///
    /// ```
    /// # use marionet_core::Limits;
    /// # use marionet_skeleton::Outfit;
    /// let file = br#"{ "version": 1, "items": [{ "name": "helmet", "hide": ["hair"] }] }"#;
    /// let outfit = Outfit::from_bytes("guard.outfit.json", file, &Limits::default())?;
    /// assert_eq!(outfit.items().len(), 1);
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    pub fn from_bytes(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let read = || {
            limits.check_bytes(bytes.len() as u64)?;
            let text = text::decode(bytes)?;
            let tape = Tape::parse(&text, limits)?;
            let outfit = Self::from_json(tape.root())?;
            tape.root().require("version").map(|_| outfit)
        };
        read().map_err(|error: Error| error.in_file(name))
    }

    /// Reads an outfit that stands inside another file, where it need not state a version.
    #[doc(hidden)]
    pub fn from_json(object: Value<'_>) -> Result<Self> {
        // The version comes first, since a later one may have keys that this one does not know.
        if let Some(stated) = object.object()?.get("version")
            && stated.count()? != VERSION
        {
            let cause = format!(
                "this is an outfit of version {}, and version {VERSION} is supported",
                stated.count()?
            );
            return Err(stated.blame(Error::unsupported(cause)));
        }
        object.only_keys(&["version", "items"])?;
        let (mut items, mut names) = (Vec::new(), HashSet::new());
        for entry in object.require("items")?.items()? {
            let (item, name) = (Item::from_json(entry)?, entry.require("name")?);
            if !names.insert(name.text()?) {
                return Err(
                    name.blame(Error::malformed(format!("there is already an item called {:?}", item.name)))
                );
            }
            items.push(Arc::new(item));
        }
        Ok(Self { items })
    }

    /// The text of an outfit file, which this and all later releases read.
    pub fn to_json(&self) -> String {
        let items = block(['[', ']'], 1, self.items().map(Item::to_json).collect());
        block(['{', '}'], 0, vec![format!("\"version\": {VERSION}"), format!("\"items\": {items}")]) + "\n"
    }
}

impl Item {
    #[doc(hidden)]
    pub fn from_json(object: Value<'_>) -> Result<Self> {
        object.only_keys(&["name", "skins", "swap", "overlay", "dye", "hide", "show"])?;
        let names =
            |key| object.items_of(key)?.map(|name| name.text().map(String::from)).collect::<Result<Vec<_>>>();
        let swaps = |key| object.items_of(key)?.map(read_swap).collect::<Result<Vec<_>>>();
        let dye = |entry: Value<'_>| Ok((entry.key().to_owned(), read_color(entry)?));
        Ok(Self {
            name: object.require("name")?.text()?.into(),
            skins: names("skins")?,
            swaps: swaps("swap")?,
            overlays: swaps("overlay")?,
            dyes: object.members_of("dye")?.map(dye).collect::<Result<_>>()?,
            hides: names("hide")?,
            shows: names("show")?,
        })
    }

    fn to_json(&self) -> String {
        let swaps =
            |swaps: &[(String, Swap<String>)]| block(['[', ']'], 3, swaps.iter().map(write_swap).collect());
        let list = |names: &[String]| {
            format!("[{}]", names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", "))
        };
        let dyes = self.dyes.iter().map(|(slot, color)| format!("{}: \"{}\"", quote(slot), hex(*color)));
        let members = [
            ("name", quote(&self.name)),
            ("skins", list(&self.skins)),
            ("swap", swaps(&self.swaps)),
            ("overlay", swaps(&self.overlays)),
            ("dye", block(['{', '}'], 3, dyes.collect())),
            ("hide", list(&self.hides)),
            ("show", list(&self.shows)),
        ];
        let stated = members.iter().filter(|(_, value)| !matches!(value.as_str(), "[]" | "{}"));
        block(['{', '}'], 2, stated.map(|(key, value)| format!("\"{key}\": {value}")).collect())
    }
}

impl<P> Swap<P> {
    /// Takes `attachment`, `fit`, `offset`, `rotation` and `scale` from an entry of a scene or outfit file.
    #[doc(hidden)]
    pub fn with_json(mut self, entry: Value<'_>) -> Result<Self> {
        self.attachment = entry.optional_text("attachment")?.map(String::from);
        self.placing = read_placing(entry)?;
        Ok(self)
    }
}

fn read_placing(entry: Value<'_>) -> Result<Placing> {
    let pair = |value: Value<'_>| match *value.numbers()? {
        [x, y] => Ok(Vec2::new(x, y)),
        _ => Err(value.expected("two numbers, [x, y]")),
    };
    let scale =
        |value: Value<'_>| if value.is_array() { pair(value) } else { value.number().map(Vec2::splat) };
    Ok(Placing {
        fit: entry.word_or("fit", &Fit::WORDS, Fit::Contain)?,
        offset: entry.get("offset").map_or(Ok(Vec2::ZERO), pair)?,
        rotation: entry.number_or("rotation", 0.0)?,
        scale: entry.get("scale").map_or(Ok(Vec2::ONE), scale)?,
    })
}

fn read_swap(entry: Value<'_>) -> Result<(String, Swap<String>)> {
    entry.only_keys(&[
        "slot",
        "picture",
        "image",
        "frame",
        "attachment",
        "fit",
        "offset",
        "rotation",
        "scale",
    ])?;
    // Scene files say `image` or `frame`, and their entries should paste in as they are.
    let mut keys = ["picture", "image", "frame"].into_iter().filter_map(|key| entry.get(key));
    let key = keys.next().map_or_else(|| entry.require("picture"), Ok)?;
    if let Some(second) = keys.next() {
        return Err(
            second.blame(Error::malformed(format!("the picture is given already, as {:?}", key.key())))
        );
    }
    Ok((entry.require("slot")?.text()?.into(), Swap::named(key.text()?).with_json(entry)?))
}

fn write_swap((slot, swap): &(String, Swap<String>)) -> String {
    let Placing { fit, offset, rotation, scale } = swap.placing;
    let members = [
        Some(format!("\"slot\": {}, \"picture\": {}", quote(slot), quote(&swap.picture))),
        swap.attachment.as_ref().map(|name| format!("\"attachment\": {}", quote(name))),
        (fit != Fit::Contain).then(|| format!("\"fit\": \"{}\"", fit.name())),
        (offset != Vec2::ZERO).then(|| format!("\"offset\": [{}, {}]", offset.x, offset.y)),
        (rotation != 0.0).then(|| format!("\"rotation\": {rotation}")),
        (scale != Vec2::ONE).then(|| format!("\"scale\": [{}, {}]", scale.x, scale.y)),
    ];
    format!("{{ {} }}", members.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn read_color(value: Value<'_>) -> Result<Color> {
    let wrong = || value.expected("a colour, as \"#rrggbb\", \"#rrggbbaa\" or three or four bytes");
    if !value.is_array() {
        return value.text().and_then(str::parse).map_err(|_| wrong());
    }
    let numbers = value.numbers()?;
    let bytes: Vec<u8> =
        numbers.iter().map_while(|&number| Some(number as u8).filter(|&b| f32::from(b) == number)).collect();
    match (numbers.len(), bytes.as_slice()) {
        (3, &[r, g, b]) => Ok(Color::rgb(r, g, b)),
        (4, &[r, g, b, a]) => Ok(Color::rgba(r, g, b, a)),
        _ => Err(wrong()),
    }
}

fn hex(Color { r, g, b, a }: Color) -> String {
    let alpha = if a == 255 { String::new() } else { format!("{a:02x}") };
    format!("#{r:02x}{g:02x}{b:02x}{alpha}")
}

/// A list or an object with an entry on each line, for a value that stands `depth` levels deep.
fn block([open, close]: [char; 2], depth: usize, entries: Vec<String>) -> String {
    if entries.is_empty() {
        return format!("{open}{close}");
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", entries.join(&format!(",\n{indent}  ")))
}
