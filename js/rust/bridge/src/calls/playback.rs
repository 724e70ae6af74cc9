//! A skeleton's animation tracks.

use marionet::skeleton::{Easing, Entry};
use marionet::{CancelToken, Error, Result};

use super::{Calls, DONE, Outcome, done, json};
use crate::Bridge;
use crate::argument::Argument;
use crate::reply::object;
use crate::request::Request;

pub(super) const CALLS: Calls = &[
    ("skeleton.play", |bridge, request| {
        let (track, settings) = settings(&request)?;
        configure(bridge.skeleton(&request)?.track(track).play(&request.text("animation")?)?, &settings)
    }),
    ("skeleton.queue", queue),
    ("skeleton.adjust", |bridge, request| {
        let (track, settings) = settings(&request)?;
        let idle = || Error::invalid_argument(format!("nothing is playing on track {track}"));
        configure(bridge.skeleton(&request)?.track(track).current().ok_or_else(idle)?, &settings)
    }),
    ("skeleton.fadeOut", |bridge, request| {
        let (track, seconds) = (track(request.get("track"))?, request.require("seconds")?.wide()?);
        match (bridge.skeleton(&request)?.track(track), request.get("delay")) {
            (track, Some(delay)) => done(track.queue_fade_out(seconds, delay.wide()?)),
            (track, None) => done(track.fade_out(seconds)),
        }
    }),
    ("skeleton.stop", |bridge, request| {
        match (bridge.skeleton(&request)?, request.get("track")) {
            (skeleton, None) => skeleton.clear_tracks(),
            (skeleton, one) => skeleton.track(track(one)?).clear(),
        }
        DONE
    }),
    ("skeleton.playing", |bridge, request| {
        json(bridge.skeleton(&request)?.playing(track(request.get("track"))?).map(|playing| {
            object!(
                animation: playing.animation().map(|_| playing.name()),
                time: playing.time(),
                elapsed: playing.elapsed(),
                r#loop: playing.is_looping(),
                complete: playing.is_complete(),
            )
        }))
    }),
    ("skeleton.setFade", |bridge, request| {
        let (skeleton, seconds) = (bridge.skeleton(&request)?, request.require("seconds")?.wide()?);
        match request.get("between") {
            Some(pair) => {
                skeleton.set_fade(&pair.require("from")?.text()?, &pair.require("to")?.text()?, seconds)?
            }
            None => skeleton.set_default_fade(seconds),
        }
        DONE
    }),
    ("skeleton.speed", |bridge, request| json(bridge.skeleton(&request)?.speed())),
    ("skeleton.setSpeed", |bridge, request| {
        bridge.skeleton(&request)?.set_speed(request.require("speed")?.wide()?);
        DONE
    }),
    ("skeleton.advance", |bridge, request| {
        let seconds = bridge.hosted(&request)?.check_step(request.step()?)?;
        bridge.skeleton(&request)?.advance(seconds);
        DONE
    }),
    ("skeleton.fastForward", |bridge, request| {
        let limits = bridge.hosted(&request)?.limits();
        done(bridge.skeleton(&request)?.fast_forward_within(request.step()?, &limits, &CancelToken::new())?)
    }),
];

/// One option of an entry, read but not yet applied, so that a wrong one changes nothing.
#[derive(Clone, Copy)]
enum Setting {
    Flag(for<'e> fn(Entry<'e>, bool) -> Entry<'e>, bool),
    Seconds(for<'e> fn(Entry<'e>, f64) -> Entry<'e>, f64),
    Share(for<'e> fn(Entry<'e>, f32) -> Entry<'e>, f32),
    Range([f32; 2]),
    Easing(Easing),
}

const KEYS: &[&str] = &[
    "track",
    "loop",
    "additive",
    "reverse",
    "holdPrevious",
    "shortestRotation",
    "speed",
    "fade",
    "delay",
    "time",
    "endAfter",
    "weight",
    "eventThreshold",
    "attachmentThreshold",
    "drawOrderThreshold",
    "weightThreshold",
    "range",
    "easing",
];

const EASINGS: &[(&str, Easing)] = &[
    ("linear", Easing::Linear),
    ("smooth", Easing::Smooth),
    ("slow-fast", Easing::SlowFast),
    ("fast-slow", Easing::FastSlow),
    ("circle", Easing::Circle),
];

fn track(given: Option<Argument<'_>>) -> Result<u8> {
    given.map_or(Ok(0), Argument::byte)
}

fn settings(request: &Request<'_>) -> Result<(u8, Vec<Setting>)> {
    let given = request.require("options")?;
    let members = given.members(KEYS)?.filter(|member| member.key() != "track");
    Ok((track(given.get("track"))?, members.map(setting).collect::<Result<_>>()?))
}

fn setting(member: Argument<'_>) -> Result<Setting> {
    use Setting::{Flag, Seconds, Share};
    Ok(match member.key() {
        "loop" => Flag(|entry, flag| entry.set_looping(flag), member.flag()?),
        "additive" => Flag(|entry, flag| entry.additive(flag), member.flag()?),
        "reverse" => Flag(|entry, flag| entry.reverse(flag), member.flag()?),
        "holdPrevious" => Flag(|entry, flag| entry.hold_previous(flag), member.flag()?),
        "shortestRotation" => Flag(|entry, flag| entry.shortest_rotation(flag), member.flag()?),
        "speed" => Seconds(|entry, speed| entry.speed(speed), member.wide()?),
        "fade" => Seconds(|entry, seconds| entry.fade(seconds), member.wide()?),
        "delay" => Seconds(|entry, seconds| entry.delay(seconds), member.wide()?),
        "time" => Seconds(|entry, seconds| entry.time(seconds), member.wide()?),
        "endAfter" => Seconds(|entry, seconds| entry.end_after(seconds), member.wide()?),
        "weight" => Share(|entry, share| entry.weight(share), member.number()?),
        "eventThreshold" => Share(|entry, share| entry.event_threshold(share), member.number()?),
        "attachmentThreshold" => Share(|entry, share| entry.attachment_threshold(share), member.number()?),
        "drawOrderThreshold" => Share(|entry, share| entry.draw_order_threshold(share), member.number()?),
        "weightThreshold" => Share(|entry, share| entry.weight_threshold(share), member.number()?),
        "range" => Setting::Range(member.numbers()?),
        _ => Setting::Easing(member.word(EASINGS)?),
    })
}

fn configure(entry: Entry<'_>, settings: &[Setting]) -> Outcome<'static> {
    done(settings.iter().fold(entry, |entry, setting| match *setting {
        Setting::Flag(apply, flag) => apply(entry, flag),
        Setting::Seconds(apply, seconds) => apply(entry, seconds),
        Setting::Share(apply, share) => apply(entry, share),
        Setting::Range([start, end]) => entry.range(start.into(), end.into()),
        Setting::Easing(easing) => entry.easing(easing),
    }))
}

fn queue<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let (track, settings) = settings(&request)?;
    let delay = request.get("delay").map_or(Ok(0.0), Argument::wide)?;
    configure(
        bridge.skeleton(&request)?.track(track).queue_after(&request.text("animation")?, delay)?,
        &settings,
    )
}
