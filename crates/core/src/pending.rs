//! Loading from a source whose files arrive later.

use crate::{Error, ErrorKind, Result};

/// Collects results as `collect` does, but goes on past one that is [`ErrorKind::Pending`] and returns that
/// at the end. The source so hears of all that is wanted in one try, instead of one thing in each.
pub fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut pending) = (Vec::new(), None::<Error>);
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) if error.kind() == ErrorKind::Pending => pending = pending.or(Some(error)),
            // What is still to come may put this right.
            Err(error) => return Err(pending.unwrap_or(error)),
        }
    }
    pending.map_or(Ok(values), Err)
}
