//! What the program says about itself.

use crate::studio::Studio;

fn commands(studio: &Studio) -> Vec<String> {
    let help = studio.output("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<String> = names.filter(|name| *name != "help").map(str::to_owned).collect();
    assert!(commands.iter().any(|command| command == "render"), "{help}");
    commands
}

#[test]
fn every_command_has_examples_whose_options_exist() {
    let studio = Studio::new();
    for command in commands(&studio) {
        let help = studio.output(&format!("{command} --help"));
        let (options, examples) = help.split_once("\nExample").expect(&command);
        assert!(examples.contains(&format!("  marionet {command}")), "{command}");
        for option in examples.split_whitespace().filter(|word| word.starts_with("--")) {
            assert!(options.contains(option), "{command} {option}");
        }
    }
}

#[test]
fn every_shell_completes_every_command() {
    let studio = Studio::new();
    let commands = commands(&studio);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = studio.output(&format!("completions {shell}"));
        assert!(commands.iter().all(|command| script.contains(command)), "{shell}");
        assert!(script.contains("all-animations"), "{shell}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_rendering_is_suggested() {
    let said = Studio::new().run_after("unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET", 1, "view hero.json");
    let cause = if cfg!(feature = "viewer") { "there is no display" } else { "without the viewer" };
    assert!(said.contains(cause) && said.contains("marionet render"), "{said}");
}
