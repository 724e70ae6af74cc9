#include "Tracks.h"

#include <algorithm>
#include <string>
#include <vector>

namespace marionet {
namespace detail {
namespace {

const AnimationData EMPTY_ANIMATION{"<empty>", 0};

}  // namespace

// An event, with copies of the strings that Marionet only lends.
struct Tracks::Happening {
    mn_event event;
    std::string name, text, audio;
};

TrackEntry *Tracks::entry(uint32_t id, int track, const char *animation, bool loops) {
    Playing &playing = _playing[id];
    if (!playing.entry) {
        const AnimationData *played = animation ? _data.findAnimation(animation) : nullptr;
        playing.entry.reset(new TrackEntry(_actor, id, track, played ? *played : EMPTY_ANIMATION, loops));
        _trackCount = std::max(_trackCount, track + 1);
    }
    return playing.entry.get();
}

void Tracks::discardQueued(int track) {
    for (auto &each : _playing) {
        if (each.second.entry->trackIndex == track) each.second.isDiscarded = true;
    }
}

void Tracks::discardAllQueued() {
    for (auto &each : _playing) each.second.isDiscarded = true;
}

Listeners *Tracks::listenersOf(const TrackEntry *entry) {
    // By address, since an entry that has been disposed of cannot be read.
    for (auto &each : _playing) {
        if (each.second.entry.get() == entry) return &each.second.listeners;
    }
    report("the track entry is null, has ended, or is another character's");
    return nullptr;
}

void Tracks::deliver(const cocos2d::Ref &owner) {
    // What listeners cause waits for the next frame, so that none can keep this one from ending.
    std::vector<Happening> happenings;
    const auto copy = [](const char *text) { return std::string(text ? text : ""); };
    auto event = sized<mn_event>();
    while (worked(mn_skeleton_next_event(_actor.asItIs(), &event)) && event.kind != MN_EVENT_KIND_NONE) {
        entry(event.entry, static_cast<int>(event.track), event.animation, false);
        if (event.kind == MN_EVENT_KIND_START) _playing[event.entry].hasStarted = true;
        happenings.push_back({event, copy(event.name), copy(event.string), copy(event.audio)});
    }
    std::vector<uint32_t> discarded;
    for (const auto &each : _playing) {
        if (each.second.isDiscarded && !each.second.hasStarted) discarded.push_back(each.first);
    }

    // A listener may have destroyed the character's parent, which the others are likely to use.
    for (const uint32_t id : discarded) {
        if (owner.getReferenceCount() > 1) dispose(id);
    }
    for (const Happening &happening : happenings) {
        if (owner.getReferenceCount() > 1) deliver(happening);
    }
}

void Tracks::deliver(const Happening &happening) {
    const mn_event &event = happening.event;
    const auto found = _playing.find(event.entry);
    if (found == _playing.end()) return;
    Playing &playing = found->second;
    switch (event.kind) {
        case MN_EVENT_KIND_START: return call(playing, &Listeners::start);
        case MN_EVENT_KIND_INTERRUPT: return call(playing, &Listeners::interrupt);
        case MN_EVENT_KIND_COMPLETE: return call(playing, &Listeners::complete);
        case MN_EVENT_KIND_END: call(playing, &Listeners::end); return dispose(event.entry);
        case MN_EVENT_KIND_CUE: {
            const EventData data{happening.name.c_str(), happening.audio.c_str()};
            Event cue{&data,
                      static_cast<float>(event.time),
                      event.int_value,
                      event.float_value,
                      happening.text.c_str(),
                      event.volume,
                      event.balance};
            return call(playing, &Listeners::event, &cue);
        }
        default: return;
    }
}

void Tracks::dispose(uint32_t id) {
    call(_playing.at(id), &Listeners::dispose);
    _playing.erase(id);
}

template <typename Listener, typename... Arguments>
void Tracks::call(Playing &playing, Listener Listeners::*which, Arguments... arguments) {
    for (const Listeners *each : {&playing.listeners, &listeners}) {
        // A copy, since a listener may replace itself.
        const Listener listener = each->*which;
        if (listener) listener(playing.entry.get(), arguments...);
    }
}

}  // namespace detail
}  // namespace marionet
