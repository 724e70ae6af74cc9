//! Damaged files are refused or can be played: they never panic or hang.

use super::twins::{VERSIONS, binary, json};
use super::{early_twins, film, load};

/// A seeded xorshift generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % count
    }
}

/// Set `MARIONET_MUTATIONS` for a longer search.
fn rounds() -> usize {
    std::env::var("MARIONET_MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap())
}

/// Plays each file that loads, and checks that the damage was neither always nor never fatal.
fn play_all(files: impl Iterator<Item = Vec<u8>>) {
    let mut played = 0;
    for file in files {
        match load(file) {
            Ok(rig) => played += usize::from(!film(rig).runs().is_empty()),
            Err(error) => assert!(error.kind().is_bad_input() && error.file().is_some(), "{error}"),
        }
    }
    assert!((rounds() / 10..rounds() * 9 / 10).contains(&played), "{played} files played");
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let files = VERSIONS.map(binary).into_iter().chain([json(37).into(), json(43).into()]);
    for file in files {
        for length in 48..file.len() {
            let error = load(&file[..length]).unwrap_err();
            assert!(error.place().is_some(), "{error}");
            // JSON cut inside a word such as `false` just has a wrong word.
            assert!(error.message().contains("cut short") || file.ends_with(b"}"), "{error}");
        }
        assert!((0..48).all(|length| load(&file[..length]).is_err()));
    }
}

#[test]
fn binary_files_with_changed_bytes_never_panic() {
    let early = early_twins::VERSIONS.map(|version| early_twins::binary(version, version));
    let files = VERSIONS.map(binary).into_iter().chain(early).chain([early_twins::binary("3.1.08", "Dev")]);
    for (seed, clean) in (0..).zip(files) {
        let mut dice = Dice(0x9e37_79b9 + seed);
        play_all((0..rounds()).map(|_| {
            let mut file = clean.clone();
            for _ in 0..=dice.below(3) {
                let at = dice.below(file.len());
                file[at] = [0, 1, 2, 3, 0x7e, 0xfe, file[at] ^ 1 << dice.below(8), dice.below(256) as u8]
                    [dice.below(8)];
            }
            file
        }));
    }
}

#[test]
fn json_files_with_changed_values_never_panic() {
    const NUMBERS: [&str; 10] = ["0", "1", "2", "-1", "0.5", "1e-30", "3e38", "-3e38", "2147483647", "null"];
    let early = ["2.1.27", "3.1.08", "3.4.02"].map(early_twins::json);
    for (seed, clean) in (0..).zip(VERSIONS.map(json).into_iter().chain(early)) {
        let mut dice = Dice(0x85eb_ca6b + seed);
        let tokens: Vec<&str> = clean.split_inclusive([',', ':', '[', ']', '{', '}']).collect();
        let is_value = |token: &&str| token.trim().len() > 1 && !token.ends_with(':');
        let values: Vec<usize> = (0..tokens.len()).filter(|&at| is_value(&tokens[at])).collect();
        play_all((0..rounds()).map(|_| {
            let mut file: Vec<String> = tokens.iter().map(|&token| token.into()).collect();
            for _ in 0..=dice.below(3) {
                let [at, other] = [(); 2].map(|()| values[dice.below(values.len())]);
                let other = &tokens[other][..tokens[other].len() - 1];
                let value = if dice.below(3) == 0 { other } else { NUMBERS[dice.below(NUMBERS.len())] };
                file[at] = format!("{value}{}", &tokens[at][tokens[at].len() - 1..]);
            }
            file.concat().into()
        }));
    }
}
