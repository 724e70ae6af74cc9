//! Finding names in a long list, once for each change and not in each frame.

/// Whether a name holds every word of `text`, in any order and letter case.
pub(crate) fn matcher(text: &str) -> impl Fn(&str) -> bool + use<> {
    let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
    move |name| {
        words.is_empty() || {
            let name = name.to_lowercase();
            words.iter().all(|word| name.contains(word.as_str()))
        }
    }
}

/// `List` tells one list from another.
#[derive(Debug, Default)]
pub(crate) struct Search<List = u64> {
    pub(crate) text: String,
    answered: Option<(String, List)>,
    hits: Vec<usize>,
}

impl<List: PartialEq> Search<List> {
    /// The places of the `names` that match.
    pub(crate) fn hits<'a>(&mut self, list: List, names: impl Iterator<Item = (usize, &'a str)>) -> &[usize] {
        let question = Some((self.text.clone(), list));
        if self.answered != question {
            let passes = matcher(&self.text);
            self.hits = names.filter(|(_, name)| passes(name)).map(|(place, _)| place).collect();
            self.answered = question;
        }
        &self.hits
    }
}
