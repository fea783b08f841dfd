//! The checkpoint loader, and the search that resumes from what it lets through.
//!
//! Random bytes would never get past the checksum and the fingerprints. So the input is a list of
//! edits to a real file, which is then sealed again. A file that is refused must be left as it is.

#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use quadrille::{Builder, Engine, Error, Goal, Settings, Symmetry};
use quadrille_fuzz::case::Numbered;
use tempfile::TempDir;

const QUESTIONS: usize = 6;

/// The files are saved after so many nodes, the last when the search is over.
const NODES: [u64; 3] = [5, 60, u64::MAX];

struct Fixture {
    problem: Numbered,
    mirror: Symmetry,
    path: PathBuf,
    /// By question: its files, without their checksums.
    files: Vec<Vec<String>>,
    _folder: TempDir,
}

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    // Pairings of eight players, at most two pairs of them neighbours, with a colour on some.
    let mut builder = Builder::with_colours();
    builder.primary(0..8).primary_times([8], ..=2).secondary([9]);
    for (a, b) in (0..8).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let option = builder.option((), [a, b]).items((b - a == 1).then_some(8));
        option.colours((a + b == 7).then_some((9, a % 2))).cost((b - a) as i64 % 3 - 1);
    }
    let problem = builder.build().unwrap();
    let mirror = problem.symmetry().map_items(|&i| if i < 8 { 7 - i } else { i }).build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let mut fixture = Fixture { problem, mirror, path, files: Vec::new(), _folder: folder };
    for question in 0..QUESTIONS {
        let files = NODES.map(|nodes| {
            fixture.ask(question, Settings::new().engine(Engine::Links).node_limit(nodes)).unwrap();
            let text = fs::read_to_string(&fixture.path).unwrap();
            fs::remove_file(&fixture.path).unwrap();
            text[..text.rfind("checksum").unwrap()].to_owned()
        });
        fixture.files.push(files.to_vec());
    }
    fixture
});

impl Fixture {
    fn ask(&self, question: usize, settings: Settings) -> Result<(), Error> {
        let settings = settings.threads(1).checkpoint(&self.path);
        let solver = self.problem.solver().with(settings.clone());
        let report = match question {
            0 => solver.solve(Goal::Count),
            1 => solver.symmetry(&self.mirror).solve(Goal::Count),
            2 => solver.solve(Goal::Best(3)),
            3 => solver.maximise().solve(Goal::Count),
            4 => solver.project([0, 1]).solve(Goal::Count),
            _ => solver.with(settings.shard(1, 2)).solve(Goal::Count),
        };
        report.map(drop)
    }
}

/// Applies the edits that `bytes` describe. They spare the first line and its version.
fn edit(file: &str, bytes: &mut Unstructured<'_>) -> Result<String> {
    const LETTERS: &[u8] = b"0123456789 \n+-?*:,.e";
    const WORDS: &[&str] = &[
        "4294967295",
        "9223372036854775807",
        "18446744073709551615",
        "170141183460469231731687303715884105727",
        "1e308",
        "1e-320",
        " +9:1?0.5",
        " -9:2",
        "\nkept 0 -",
        "\ntrail 1e0 0 -",
        "\ncube - 1e0 0 -",
        "\nsolution - 1,2",
        "\nanswer 0 least 1 0 - - -",
    ];
    let (first, rest) = file.split_at(file.find('\n').unwrap() + 1);
    let mut text = rest.as_bytes().to_vec();
    while !bytes.is_empty() && (1..10_000).contains(&text.len()) {
        let start = bytes.choose_index(text.len())?;
        let end = text.len().min(start + bytes.int_in_range(0..=3)?);
        let insert = match bytes.int_in_range(0..=4)? {
            0 => Vec::new(),
            1 => vec![*bytes.choose(LETTERS)?],
            2 => bytes.choose(WORDS)?.as_bytes().to_vec(),
            3 => {
                let from = &text[bytes.choose_index(text.len())?..];
                from[..from.len().min(bytes.arbitrary::<u8>()?.into())].to_vec()
            }
            _ => vec![bytes.arbitrary()?],
        };
        text.splice(start..end, insert);
    }
    Ok(format!("{first}{}", String::from_utf8_lossy(&text)))
}

fn run(bytes: &mut Unstructured<'_>) -> Result<()> {
    let (fixture, path): (_, &Path) = (&*FIXTURE, &FIXTURE.path);
    let question = bytes.choose_index(QUESTIONS)?;
    let file = bytes.choose(&fixture.files[question])?;
    let engine = *bytes.choose(&[Engine::Auto, Engine::Links, Engine::Bits])?;
    let settings = Settings::new().engine(engine).scramble(bytes.arbitrary::<u8>()?.into());
    let is_sealed = bytes.ratio(15, 16)?;
    let text = match is_sealed {
        true => quadrille::seal(edit(file, bytes)?).into_bytes(),
        false => [b"quadrille checkpoint ", bytes.bytes(bytes.len())?].concat(),
    };
    fs::write(path, &text).unwrap();
    let merged = quadrille::merge([path]);
    let resumed = fixture.ask(question, settings.node_limit(1000));
    assert!(is_sealed || merged.is_err() && resumed.is_err());
    // A later stage may be refused after an earlier one was saved, but then the file was read.
    if let (Err(Error::Checkpoint(_)), true) = (resumed, question != 3) {
        assert_eq!(fs::read(path).unwrap(), text);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = run(&mut Unstructured::new(bytes));
});
