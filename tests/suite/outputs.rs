//! What `render` and `export` write.
