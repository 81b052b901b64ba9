// The records, for the stages that do not simulate.

@group(0) @binding(1) var<storage, read> records: array<Record>;
