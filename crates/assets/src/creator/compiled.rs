//! The compiled form of descriptions, which builds have from 2.4.3 on, put back into the plain form.
//!
//! The engine leaves a hole for each link and asset reference, and fills it afterwards. Here the tables are at hand
//! from the start, so a hole gets its `__id__` or `__uuid__` at once.

use std::collections::HashSet;

use marionet_core::{Error, Result};
use marionet_json::Value;
use serde_json::{Map, Value as Json, json};

use super::document::{Described, Document, Reader, id_of, integer, items, kind_of, list, position, string};

/// What the descriptions of one file share.
pub(super) struct Tables<'a> {
    reader: &'a Reader<'a>,
    ids: Json,
    strings: Json,
    classes: Json,
    masks: Json,
}

/// The tables of one description.
struct Section<'a> {
    tables: &'a Tables<'a>,
    links: Json,
    targets: Json,
    /// The asset references that have met their holes.
    placed: HashSet<usize>,
}

fn damaged(what: &str) -> Error {
    Error::malformed(format!("its compiled description is damaged: {what} is out of range"))
}

fn entry<'a>(table: &'a Json, place: &Json, what: &str) -> Result<&'a Json> {
    position(place).and_then(|place| table.get(place)).ok_or_else(|| damaged(what))
}

fn class_name(class: &Json) -> &str {
    class.as_str().unwrap_or_else(|| string(&class[0]))
}

fn into_items(value: Json) -> std::vec::IntoIter<Json> {
    if let Json::Array(items) = value { items.into_iter() } else { Vec::new().into_iter() }
}

impl<'a> Tables<'a> {
    /// From the four elements after the version.
    pub(super) fn new(reader: &'a Reader<'a>, tables: &[Value<'_>]) -> Result<Self> {
        let [ids, strings, classes, masks] = [0, 1, 2, 3].map(|place| reader.tree(tables[place]));
        Ok(Self { reader, ids: ids?, strings: strings?, classes: classes?, masks: masks? })
    }

    pub(super) fn document(&self, section: &[Value<'_>]) -> Described {
        let &[instances, tags, links, owners, keys, targets] = section else {
            return Err(Error::malformed("its compiled description does not have six tables"));
        };
        let (mut instances, tags) = (list(instances)?, self.reader.tree(tags)?);
        let stated =
            instances.pop_if(|last| last.is_number()).map(|root| self.reader.tree(root)).transpose()?;
        let root = stated.as_ref().and_then(integer).map_or(0, |root| root.max(!root) as usize);
        let records = instances.len().checked_sub(items(&tags).len()).ok_or_else(|| damaged("a tag"))?;
        let root_instance = *instances.get(root).ok_or_else(|| damaged("the root"))?;
        let (mut fields, mut mask) = (Vec::new(), &Json::Null);
        let class = match root.checked_sub(records) {
            Some(tag) if position(&tags[tag]).is_none() => return Ok(None),
            Some(tag) => entry(&self.classes, &tags[tag], "a class")?,
            None => {
                fields = list(root_instance)?;
                let first = self.reader.tree(*fields.first().ok_or_else(|| damaged("a mask"))?)?;
                mask = entry(&self.masks, &first, "a mask")?;
                entry(&self.classes, &mask[0], "a class")?
            }
        };
        if kind_of(class_name(class)).is_none() {
            return Ok(None);
        }

        let (links, targets) = (self.reader.tree(links)?, self.reader.tree(targets)?);
        let mut section = Section { tables: self, links, targets, placed: HashSet::new() };
        let mut objects = Vec::new();
        for (place, instance) in instances.into_iter().enumerate() {
            let value = if place == root && place < records {
                let name = |at: usize| {
                    position(&mask[at]).filter(|_| at > 0).map_or("", |name| string(&class[1][name]))
                };
                let fields =
                    fields.iter().enumerate().map(|(at, field)| self.reader.property(name(at), *field));
                fields.collect::<Result<_>>()?
            } else {
                self.reader.tree(instance)?
            };
            objects.push(match place.checked_sub(records).map(|tag| &tags[tag]) {
                None => section.record(value)?,
                Some(tag) => match integer(tag) {
                    Some(kind @ ..0) => section.value(!kind, value)?,
                    _ => self.with_content(tag, value)?,
                },
            });
        }
        section.join(&mut objects, &self.reader.tree(owners)?, &self.reader.tree(keys)?)?;
        Ok(Some(Document { objects, root }))
    }

    /// A name from the tables, which a few bytes can ask for any number of times.
    fn copy(&self, name: &str) -> Result<String> {
        self.reader.spend(name.len()).map(|()| name.to_owned())
    }

    fn object_of(&self, class: &Json) -> Result<Map<String, Json>> {
        self.reader.spend(1024)?;
        Ok(Map::from_iter([("__type__".to_owned(), self.copy(class_name(class))?.into())]))
    }

    fn with_content(&self, class: &Json, content: Json) -> Result<Json> {
        let mut object = self.object_of(entry(&self.classes, class, "a class")?)?;
        object.insert("content".to_owned(), content);
        Ok(object.into())
    }
}

impl Section<'_> {
    fn record(&mut self, record: Json) -> Result<Json> {
        let (tables, mut values) = (self.tables, into_items(record));
        let mask = items(entry(&tables.masks, &values.next().unwrap_or_default(), "a mask")?);
        let [class, names @ .., split] = mask else { return Err(damaged("a mask")) };
        let class = entry(&tables.classes, class, "a class")?;
        let mut object = tables.object_of(class)?;
        for ((name, value), place) in names.iter().zip(values).zip(1..) {
            let value = if Some(place) < position(split) {
                value
            } else {
                let at = integer(name)
                    .zip(integer(&class[2]))
                    .and_then(|(name, base)| (name + base).try_into().ok());
                self.value(
                    at.and_then(|at: usize| integer(&class[at])).ok_or_else(|| damaged("a kind"))?,
                    value,
                )?
            };
            object.insert(tables.copy(string(entry(&class[1], name, "a name")?))?, value);
        }
        Ok(object.into())
    }

    fn value(&mut self, kind: i64, value: Json) -> Result<Json> {
        let kind_in = |kind: Option<Json>| kind.as_ref().and_then(integer).ok_or_else(|| damaged("a kind"));
        self.tables.reader.spend(if matches!(kind, 1 | 6) { 1024 } else { 0 })?;
        match kind {
            0 | 5 | 7 | 8 => Ok(value),
            1 => match integer(&value).ok_or_else(|| damaged("a link"))? {
                hole @ ..0 => {
                    let target = usize::try_from(3 * !hole + 2).ok().and_then(|at| position(&self.links[at]));
                    Ok(json!({ "__id__": target.ok_or_else(|| damaged("a link"))? }))
                }
                instance => Ok(json!({ "__id__": instance })),
            },
            2 => into_items(value).map(|item| self.value(1, item)).collect(),
            3 => into_items(value).map(|item| self.value(6, item)).collect(),
            4 => self.record(value),
            6 => {
                let place = position(&value).ok_or_else(|| damaged("a reference"))?;
                self.placed.insert(place);
                self.reference(place)
            }
            9 => into_items(value).map(|item| self.record(item)).collect(),
            10 => {
                let mut parts = into_items(value);
                self.tables.with_content(&parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
            }
            11 => {
                let mut parts = into_items(value);
                let mut map = if let Some(Json::Object(plain)) = parts.next() { plain } else { Map::new() };
                while let Some(key) = parts.next() {
                    let value = self.value(kind_in(parts.next())?, parts.next().unwrap_or_default())?;
                    map.insert(key.as_str().map_or_else(|| key.to_string(), str::to_owned), value);
                }
                Ok(map.into())
            }
            12 => {
                let mut parts = into_items(value);
                let values = into_items(parts.next().unwrap_or_default());
                values.map(|item| self.value(kind_in(parts.next())?, item)).collect()
            }
            _ => Err(damaged("a kind")),
        }
    }

    fn reference(&self, place: usize) -> Result<Json> {
        let target = &self.targets[place];
        let id = if target.is_string() { target } else { entry(&self.tables.ids, target, "a reference")? };
        Ok(json!({ "__uuid__": id_of(id) }))
    }

    /// Sets the links and asset references whose owners are whole instances.
    fn join(&self, objects: &mut [Json], owners: &Json, keys: &Json) -> Result<()> {
        let mut set = |owner: &Json, key: &Json, value: Json| {
            self.tables.reader.spend(1024)?;
            let owner = position(owner).and_then(|owner| objects.get_mut(owner));
            match (owner, integer(key)) {
                (Some(Json::Object(object)), Some(key @ ..0)) => _ = object.insert((!key).to_string(), value),
                (Some(Json::Object(object)), _) => {
                    let name = string(entry(&self.tables.strings, key, "a key")?);
                    object.insert(self.tables.copy(name)?, value);
                }
                (Some(Json::Array(list)), Some(key @ ..0)) => {
                    *list.get_mut(!key as usize).ok_or_else(|| damaged("a key"))? = value;
                }
                _ => return Err(damaged("an owner")),
            }
            Ok(())
        };
        if let [triples @ .., with_holes] = items(&self.links) {
            for [owner, key, target] in triples.as_chunks().0.iter().skip(position(with_holes).unwrap_or(0)) {
                set(owner, key, json!({ "__id__": target }))?;
            }
        }
        let mut unplaced = (0..items(&self.targets).len()).filter(|place| !self.placed.contains(place));
        unplaced.try_for_each(|place| set(&owners[place], &keys[place], self.reference(place)?))
    }
}
