// The parts of a character, with the field names that a game knows from spBone, spSlot, spTrackEntry and spEvent.
// MIT OR Apache-2.0.

#pragma once

#include <functional>
#include <string>
#include <utility>

#include "marionet/SkeletonData.h"

namespace marionet {
namespace detail {
class Actor;
}

// A field that reads from the character and writes to it, and so is never out of date. It cannot be copied: in place
// of `auto`, and for printf, name the type.
template <typename Value>
class Property {
public:
    struct Accessors {
        std::function<Value()> get;
        std::function<void(Value)> set;
    };

    Property(Accessors accessors) : _accessors(std::move(accessors)) {}
    Property(const Property &) = delete;

    operator Value() const { return _accessors.get(); }

    Property &operator=(Value value) {
        _accessors.set(value);
        return *this;
    }
    // cppcheck-suppress operatorEqVarError ; it takes the other's value, and stays a field of its own character
    Property &operator=(const Property &other) { return *this = other._accessors.get(); }
    Property &operator+=(Value value) { return *this = _accessors.get() + value; }
    Property &operator-=(Value value) { return *this = _accessors.get() - value; }
    Property &operator*=(Value value) { return *this = _accessors.get() * value; }

private:
    Accessors _accessors;
};

// It lasts as long as its character. Angles are degrees counter-clockwise, as in Spine.
struct Bone {
    Bone(detail::Actor &actor, const BoneData &boneData, Bone *parentBone, float scale);

    const BoneData *const data;
    Bone *const parent;
    // Within the parent. What an animation keys is overwritten by the next update.
    Property<float> x, y, rotation, scaleX, scaleY, shearX, shearY;
    // From the bone's space to the node's: (x, y) goes to (a x + b y + worldX, c x + d y + worldY).
    const Property<float> a, b, c, d, worldX, worldY;
};

// It lasts as long as its character.
class Slot {
public:
    Slot(detail::Actor &actor, const SlotData &slotData, Bone *slotBone);

    const SlotData *const data;
    Bone *const bone;
    // From 0 to 1. It lasts until an animation keys the colour; `dye` lasts through that.
    struct Color {
        Property<float> r, g, b, a;
    } color;

    // Empty if it shows nothing.
    std::string getAttachmentName() const;

private:
    detail::Actor &_actor;
};

// One playing of an animation. It lasts until its dispose listener has been called. Times are seconds.
class TrackEntry {
public:
    TrackEntry(detail::Actor &actor, uint32_t entryId, int track, const AnimationData &played, bool loops);

    // For the calls of marionet.h.
    const uint32_t id;
    const int trackIndex;
    const AnimationData *const animation;
    // These read as they were last set here, so `mixDuration` does not show what `setMix` chose.
    Property<bool> loop;
    Property<float> timeScale, alpha, delay, mixDuration, trackEnd, animationStart, animationEnd;
    // This and the two calls follow the entry while it is its track's current one.
    Property<float> trackTime;

    float getAnimationTime() const;
    bool isComplete() const;

private:
    const mn_playing &playing() const;
    void setRange(float start, float end);

    detail::Actor &_actor;
    float _start = 0;
    float _end;
    mutable mn_playing _lastSeen{};
};

struct EventData {
    const char *name;
    // Empty for none.
    const char *audioPath;
};

// An event that the animator placed. It lasts until the listener returns.
struct Event {
    const EventData *data;
    float time;
    int intValue;
    float floatValue;
    const char *stringValue;
    float volume;
    float balance;
};

using TrackListener = std::function<void(TrackEntry *)>;
using EventListener = std::function<void(TrackEntry *, Event *)>;

}  // namespace marionet
