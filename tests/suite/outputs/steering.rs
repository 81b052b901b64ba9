//! `--set`, and `export --events`.

use super::shell_with;
use crate::support::assert_near;

const RAIN: &str = "[parameters]\nheight = 5\ndrops = 4\n[[emitter]]\nrate = { parameter = 'drops' }\nlife = 9\nforce = [0, -10, 0]\n\
    position = { parameter = 'height', times = [0, 1, 0] }\nreport = ['birth', 'collision']\n[[collider]]\nkind = 'plane'\nkill = true";

fn rows(bytes: &[u8]) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(bytes).records().map(Result::unwrap).collect()
}

#[test]
fn events_are_those_of_the_range_in_order() {
    let shell = shell_with(RAIN);
    for name in ["x.csv", "x.npy"] {
        shell.succeed(&format!(
            "export s.toml --events --from 1 --to 1.5 --set height=3.2 -o {name}"
        ));
    }
    assert!(shell.read("x.csv").starts_with(b"time,kind,emitter,id,x,y,z,vx,vy,vz,nx,ny,nz\n"));
    let rows = rows(&shell.read("x.csv"));
    let expected = [
        (1.0, "birth", "4"),
        (1.05, "collision", "1"),
        (1.25, "birth", "5"),
        (1.3, "collision", "2"),
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, (time, kind, id)) in rows.iter().zip(expected) {
        assert_eq!((&row[1], &row[2], &row[3]), (kind, "0", id));
        let [y, vy, ny] = if kind == "birth" { [3.2, 0.0, 0.0] } else { [0.0, -8.0, 1.0] };
        for (column, expected) in [(0, time), (5, y), (8, vy), (11, ny)] {
            assert_near(row[column].parse().unwrap(), expected, 1e-4);
        }
    }
    let npy = shell.read("x.npy");
    let file = npyz::NpyFile::new(&npy[..]).unwrap();
    let size = file.dtype().num_bytes().unwrap();
    assert_eq!(file.shape(), [4]);
    assert_eq!(npy[npy.len() - 4 * size..][..12], [&1_f64.to_le_bytes()[..], b"b\0\0\0"].concat());
}

#[test]
fn a_burst_of_more_events_than_usual_is_written_whole() {
    let shell = shell_with("[[emitter]]\ncount = 50000\nlife = 0.1\nreport = 'death'");
    shell.succeed("export s.toml --events --to 0.2 -o x.csv");
    assert!(
        rows(&shell.read("x.csv")).iter().map(|row| row[3].parse::<u32>().unwrap()).eq(0..50_000)
    );
}

#[test]
fn what_cannot_be_set_or_exported_is_refused_with_the_cure() {
    let shell = shell_with(RAIN);
    assert!(shell.succeed("check s.toml --set drops=1 --set drops=100").contains("900"));
    for (line, cure) in [
        ("check s.toml --set drop=1", "`height` (a number), `drops` (a number)"),
        ("render s.toml -o x.png --set drops=[1,2,3]", "is a number"),
        ("verify s.toml --set drops=-1", "rate"),
        ("bench s.toml --set drops", "power=2"),
        ("view s.toml --set drop=1", "did you mean `drops`"),
        ("export pulse --events --to 1 -o x.csv", "`report`"),
        ("export s.toml --events -o x.csv", "--to"),
        ("export s.toml --events --to 1 -o x.ply", "csv"),
    ] {
        let ran = shell.run(line);
        assert!(ran.status == 2 && ran.stderr.contains(cure), "{line}: {}", ran.stderr);
    }
    assert_eq!(shell.list("."), ["s.toml"]);
}
