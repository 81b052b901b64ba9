//! What a device holds once, for as long as anybody uses it.

use std::sync::{Arc, Mutex, Weak};

use super::lock::lock;
use crate::error::Result;

/// The one in `cache` that `fits`, or else a new one.
pub fn shared<T>(
    cache: &Mutex<Vec<Weak<T>>>,
    fits: impl Fn(&T) -> bool,
    create: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let mut cache = lock(cache);
    cache.retain(|known| known.strong_count() > 0);
    if let Some(known) = cache.iter().filter_map(Weak::upgrade).find(|known| fits(known)) {
        return Ok(known);
    }
    let created = Arc::new(create()?);
    cache.push(Arc::downgrade(&created));
    Ok(created)
}
