//! The version of a JSON file that states none, from the features that it uses.
//!
//! Bones, slots and the like can have any name, so a word counts only in its place or with its shape of value.

use crate::tape::Value;

pub(crate) fn guess_version(root: Value<'_>) -> &'static str {
    let file = File(root);
    file.version_from_3_6().or_else(|| file.early_version()).unwrap_or("3.7")
}

#[derive(Clone, Copy)]
struct File<'t>(Value<'t>);

fn has(value: Value<'_>, keys: &[&str]) -> bool {
    keys.iter().any(|key| value.get(key).is_some())
}

fn is_plain(value: Value<'_>, key: &str) -> bool {
    value.key() == key && !value.is_object() && !value.is_array()
}

fn is_keyed(value: Value<'_>, key: &str) -> bool {
    value.key() == key && value.is_array()
}

fn is_of_type(attachment: Value<'_>, types: &[&str]) -> bool {
    let stated = attachment.get("type").and_then(Value::as_text);
    stated.is_some_and(|stated| types.iter().any(|word| word.eq_ignore_ascii_case(stated)))
}

fn is_weighted_mesh(attachment: Value<'_>) -> bool {
    let length = |key| attachment.get(key).and_then(|list| list.numbers().ok()).map(|list| list.len());
    is_of_type(attachment, &["mesh"]) && length("vertices") > length("uvs")
}

impl<'t> File<'t> {
    fn members(self, group: &str) -> impl Iterator<Item = Value<'t>> + use<'t> {
        self.0.get(group).into_iter().flat_map(Value::children)
    }

    /// Whether a member of `group` has one of `keys`.
    fn one_has(self, group: &str, keys: &[&str]) -> bool {
        self.members(group).any(|member| has(member, keys))
    }

    /// Whether anything in `group`, at any depth, passes `test`.
    fn holds(self, group: &str, test: &dyn Fn(Value<'_>) -> bool) -> bool {
        self.0.get(group).is_some_and(|group| group.descendants().any(test))
    }

    fn has_attachment(self, types: &[&str]) -> bool {
        self.holds("skins", &|value| is_of_type(value, types))
    }

    fn has_timeline(self, kind: &str) -> bool {
        self.holds("animations", &|value| is_keyed(value, kind))
    }

    fn constraints(self) -> impl Iterator<Item = Value<'t>> {
        ["ik", "transform", "path"].into_iter().flat_map(move |group| self.members(group))
    }

    fn version_from_3_6(self) -> Option<&'static str> {
        let is_4_0 = |value: Value<'_>| {
            is_keyed(value, "rgba") || is_plain(value, "value") || is_plain(value, "mixRotate")
        };
        let settings = ["order", "local", "relative", "compress", "stretch", "uniform", "softness", "skin"];
        if has(self.0, &["constraints"]) {
            Some("4.3")
        } else if has(self.0, &["physics"])
            || self.holds("skeleton", &|value| is_plain(value, "referenceScale"))
            || self.holds("bones", &|value| is_plain(value, "inherit"))
        {
            Some("4.2")
        } else if self.one_has("animations", &["attachments"])
            || self.holds("skins", &|value| value.key() == "sequence" && has(value, &["count"]))
        {
            Some("4.1")
        } else if ["animations", "transform", "path"].iter().any(|group| self.holds(group, &is_4_0)) {
            Some("4.0")
        } else if self.0.get("skins").is_some_and(Value::is_array)
            || self.holds("animations", &|value| value.key() == "curve" && value.is_number())
        {
            Some("3.8")
        } else if self.constraints().any(|constraint| has(constraint, &settings))
            || self.one_has("bones", &["transform", "skin"])
            || self.one_has("slots", &["dark"])
            || self.one_has("events", &["audio"])
            || self.has_attachment(&["clipping", "point"])
            || self.has_timeline("twoColor")
        {
            Some("3.7")
        } else {
            None
        }
    }

    /// `None` for a file that 3.7 could have written.
    fn early_version(self) -> Option<&'static str> {
        let version = if self.members("path").next().is_some()
            || self.one_has("animations", &["deform"])
            || self.one_has("transform", &["bones"])
            || self.holds("skins", &|value| is_plain(value, "vertexCount") || is_weighted_mesh(value))
        {
            "3.4"
        } else if self.one_has("bones", &["shearX", "shearY"])
            || self.one_has("transform", &["rotateMix"])
            || self.has_timeline("shear")
        {
            "3.2"
        } else if self.members("transform").next().is_some()
            || self.has_attachment(&["weightedmesh", "linkedmesh", "weightedlinkedmesh"])
        {
            "3.1"
        } else {
            return (self.has_dropped_spelling() || !has(self.0, &["skeleton"])).then_some("2.1");
        };
        // 3.7 has all of those features too, but gives every constraint an order.
        (self.has_dropped_spelling() || self.constraints().next().is_some()).then_some(version)
    }

    /// Whether it says anything as no editor from 3.5 on does.
    fn has_dropped_spelling(self) -> bool {
        let is_uncounted_box =
            |value: Value<'_>| is_of_type(value, &["boundingbox"]) && !has(value, &["vertexCount"]);
        self.members("skeleton").any(|value| value.key() == "spine" && value.as_text() == Some("Dev"))
            || self.one_has("bones", &["flipX", "flipY", "inheritScale", "inheritRotation"])
            || self.one_has("slots", &["additive"])
            || self.one_has("animations", &["ffd", "draworder"])
            || self.has_attachment(&["skinnedmesh", "weightedmesh", "weightedlinkedmesh"])
            || self.holds("skins", &|value| is_plain(value, "ffd") || is_uncounted_box(value))
            || self.has_timeline("flipX")
            || self.has_timeline("flipY")
    }
}
