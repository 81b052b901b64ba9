//! The editor's panels, driven as a user drives them.
