//! What a conversion has to tell its user, gathered by cause.

/// Sentences, each with the names of the things that it is true of.
#[derive(Debug, Default)]
pub(super) struct Remarks(Vec<(String, Vec<String>)>);

#[derive(Debug, Default)]
pub(super) struct Findings {
    /// What the result lacks, or plays differently.
    pub(super) losses: Remarks,
    /// What plays the same, but was said in another way.
    pub(super) notes: Remarks,
}

impl Remarks {
    pub(super) fn say(&mut self, sentence: impl Into<String>) {
        self.names_of(sentence.into());
    }

    pub(super) fn name(&mut self, cause: impl Into<String>, name: &str) {
        self.names_of(cause.into()).push(format!("{name:?}"));
    }

    fn names_of(&mut self, cause: String) -> &mut Vec<String> {
        let place = self.0.iter().position(|remark| remark.0 == cause).unwrap_or_else(|| {
            self.0.push((cause, Vec::new()));
            self.0.len() - 1
        });
        &mut self.0[place].1
    }

    pub(super) fn into_sentences(self) -> Vec<String> {
        let sentence = |(cause, mut names): (String, Vec<String>)| {
            names.sort_unstable();
            names.dedup();
            if names.is_empty() { cause } else { format!("{cause}: {}", names.join(", ")) }
        };
        self.0.into_iter().map(sentence).collect()
    }
}
