//! Explicit particles from CSV and PLY.
