// Tracks and their listeners.

#include "Character.h"
#include "marionet/SkeletonAnimation.h"

namespace marionet {
namespace {

using detail::Character;
using detail::Listeners;
using detail::worked;

enum class Turn { Now, Queued };

bool isTrack(int index) {
    if (index < 0) detail::report("tracks are from 0 to 255, not " + std::to_string(index));
    return index >= 0;
}

// `play` gives the id of a new entry.
TrackEntry *begin(Character &character, int track, Turn turn, const char *animation, bool loops,
                  const std::function<mn_status(mn_skeleton, uint32_t *)> &play) {
    uint32_t id = 0;
    if (!isTrack(track) || !worked(play(character.actor.upToDate(), &id))) return nullptr;
    character.actor.noteNewAnimation();
    if (turn == Turn::Now) character.tracks.discardQueued(track);
    return character.tracks.entry(id, track, animation, loops);
}

}  // namespace

TrackEntry *SkeletonAnimation::setAnimation(int trackIndex, const std::string &name, bool loop) {
    return begin(*_character, trackIndex, Turn::Now, name.c_str(), loop, [&](mn_skeleton skeleton, uint32_t *id) {
        return mn_skeleton_play(skeleton, trackIndex, name.c_str(), loop, id);
    });
}

TrackEntry *SkeletonAnimation::addAnimation(int trackIndex, const std::string &name, bool loop, float delay) {
    return begin(*_character, trackIndex, Turn::Queued, name.c_str(), loop, [&](mn_skeleton skeleton, uint32_t *id) {
        return mn_skeleton_queue(skeleton, trackIndex, name.c_str(), loop, delay, id);
    });
}

TrackEntry *SkeletonAnimation::setEmptyAnimation(int trackIndex, float mixDuration) {
    return begin(*_character, trackIndex, Turn::Now, nullptr, false, [&](mn_skeleton skeleton, uint32_t *id) {
        return mn_skeleton_fade_out(skeleton, trackIndex, mixDuration, id);
    });
}

TrackEntry *SkeletonAnimation::addEmptyAnimation(int trackIndex, float mixDuration, float delay) {
    return begin(*_character, trackIndex, Turn::Queued, nullptr, false, [&](mn_skeleton skeleton, uint32_t *id) {
        return mn_skeleton_queue_fade_out(skeleton, trackIndex, mixDuration, delay, id);
    });
}

void SkeletonAnimation::setEmptyAnimations(float mixDuration) {
    for (int track = 0; track < _character->tracks.count(); ++track) {
        if (getCurrent(track)) setEmptyAnimation(track, mixDuration);
    }
}

void SkeletonAnimation::clearTrack(int trackIndex) {
    if (isTrack(trackIndex) && worked(mn_skeleton_clear_track(_character->actor.upToDate(), trackIndex))) {
        _character->tracks.discardQueued(trackIndex);
    }
}

void SkeletonAnimation::clearTracks() {
    if (worked(mn_skeleton_clear_tracks(_character->actor.upToDate()))) _character->tracks.discardAllQueued();
}

TrackEntry *SkeletonAnimation::getCurrent(int trackIndex) {
    auto playing = sized<mn_playing>();
    if (!isTrack(trackIndex) || !worked(mn_skeleton_get_playing(_character->actor.upToDate(), trackIndex, &playing)) ||
        playing.entry == 0) {
        return nullptr;
    }
    return _character->tracks.entry(playing.entry, trackIndex, playing.animation, playing.is_looping);
}

const AnimationData *SkeletonAnimation::findAnimation(const std::string &name) const {
    return _character->data->findAnimation(name);
}

bool SkeletonAnimation::setMix(const std::string &fromAnimation, const std::string &toAnimation, float duration) {
    return worked(
        mn_skeleton_set_fade(_character->actor.asItIs(), fromAnimation.c_str(), toAnimation.c_str(), duration));
}

bool SkeletonAnimation::setDefaultMix(float duration) {
    return worked(mn_skeleton_set_default_fade(_character->actor.asItIs(), duration));
}

void SkeletonAnimation::setTimeScale(float scale) {
    worked(mn_skeleton_set_speed(_character->actor.upToDate(), scale));
}

float SkeletonAnimation::getTimeScale() const {
    double speed = 1;
    worked(mn_skeleton_get_speed(_character->actor.asItIs(), &speed));
    return static_cast<float>(speed);
}

void SkeletonAnimation::setStartListener(const TrackListener &listener) {
    _character->tracks.listeners.start = listener;
}

void SkeletonAnimation::setInterruptListener(const TrackListener &listener) {
    _character->tracks.listeners.interrupt = listener;
}

void SkeletonAnimation::setEndListener(const TrackListener &listener) { _character->tracks.listeners.end = listener; }

void SkeletonAnimation::setDisposeListener(const TrackListener &listener) {
    _character->tracks.listeners.dispose = listener;
}

void SkeletonAnimation::setCompleteListener(const TrackListener &listener) {
    _character->tracks.listeners.complete = listener;
}

void SkeletonAnimation::setEventListener(const EventListener &listener) {
    _character->tracks.listeners.event = listener;
}

void SkeletonAnimation::setTrackStartListener(TrackEntry *entry, const TrackListener &listener) {
    if (Listeners *own = _character->tracks.listenersOf(entry)) own->start = listener;
}

void SkeletonAnimation::setTrackInterruptListener(TrackEntry *entry, const TrackListener &listener) {
    if (Listeners *own = _character->tracks.listenersOf(entry)) own->interrupt = listener;
}

void SkeletonAnimation::setTrackEndListener(TrackEntry *entry, const TrackListener &listener) {
    if (Listeners *own = _character->tracks.listenersOf(entry)) own->end = listener;
}

void SkeletonAnimation::setTrackDisposeListener(TrackEntry *entry, const TrackListener &listener) {
    if (Listeners *own = _character->tracks.listenersOf(entry)) own->dispose = listener;
}

void SkeletonAnimation::setTrackCompleteListener(TrackEntry *entry, const TrackListener &listener) {
    if (Listeners *own = _character->tracks.listenersOf(entry)) own->complete = listener;
}

void SkeletonAnimation::setTrackEventListener(TrackEntry *entry, const EventListener &listener) {
    if (Listeners *own = _character->tracks.listenersOf(entry)) own->event = listener;
}

}  // namespace marionet
