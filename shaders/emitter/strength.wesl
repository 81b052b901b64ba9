// How strongly a field acts on one particle.

import package::common::keys::keyed;
import package::common::parameters::Field;
import package::common::random::{FIELD_VARIATION, Identity};
import package::common::wide::Wide;
import super::own::shares;

fn strength_of(field: Field, is_keyed: bool, is_varied: bool, identity: Identity, time: Wide) -> f32 {
    var strength = field.strength;
    if is_keyed {
        strength = keyed(field.strength_keys, time, false).value.x;
    }
    if is_varied {
        // Keyed by the field, and not by its place in the file.
        var drawer = identity;
        drawer.key ^= field.key;
        strength += field.variation * (2.0 * shares(FIELD_VARIATION, drawer).x - 1.0);
    }
    return strength;
}
