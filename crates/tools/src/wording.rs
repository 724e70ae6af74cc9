//! Phrases that several tools put in their messages.

/// The first few names and how many more there are, or `None` if there are none.
pub(crate) fn some_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    const SHOWN: usize = 8;
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| format!("{name:?}")).collect();
    let more = Some(names.count()).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    (!shown.is_empty()).then(|| shown.join(", ") + &more.unwrap_or_default())
}
