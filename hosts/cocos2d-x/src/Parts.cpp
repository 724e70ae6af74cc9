#include "marionet/Parts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "Actor.h"

namespace marionet {
namespace {

using detail::Actor;
using detail::worked;

mn_bone_pose poseOf(Actor &actor, const char *bone) {
    auto pose = sized<mn_bone_pose>();
    worked(mn_skeleton_get_bone(actor.posed(), bone, &pose));
    return pose;
}

// One number of a bone's pose within its parent.
struct Local {
    Actor &actor;
    const char *bone;
    float &(*field)(mn_bone_pose &);
    float scale;

    float operator()() const {
        mn_bone_pose pose = poseOf(actor, bone);
        return field(pose) * scale;
    }

    void operator()(float value) const {
        mn_bone_pose pose = poseOf(actor, bone);
        field(pose) = value / scale;
        worked(mn_skeleton_set_bone(actor.posed(), bone, &pose));
    }
};

// One number of a bone's matrix.
struct World {
    Actor &actor;
    const char *bone;
    float mn_matrix::*field;
    float scale;

    float operator()() const {
        mn_matrix world{};
        worked(mn_skeleton_get_bone_world(actor.posed(), bone, &world));
        return world.*field * scale;
    }
};

mn_slot_state stateOf(Actor &actor, const char *slot) {
    auto state = sized<mn_slot_state>();
    worked(mn_skeleton_get_slot(actor.posed(), slot, &state));
    return state;
}

// One channel of a slot's colour.
struct Channel {
    Actor &actor;
    const char *slot;
    uint8_t mn_color::*field;

    float operator()() const { return stateOf(actor, slot).color.*field / 255.0f; }

    void operator()(float value) const {
        mn_color color = stateOf(actor, slot).color;
        color.*field = static_cast<uint8_t>(std::lround(std::min(std::max(0.0f, value), 1.0f) * 255));
        worked(mn_skeleton_set_slot_color(actor.posed(), slot, color));
    }
};

bool setEntry(Actor &actor, uint32_t entry, mn_entry_setting setting, double value) {
    const bool isSet = worked(mn_skeleton_set_entry(actor.upToDate(), entry, setting, value));
    actor.noteNewAnimation();
    return isSet;
}

// A setting of an entry. Marionet cannot be asked for it, so it is remembered.
template <typename Value>
struct Setting {
    Actor &actor;
    uint32_t entry;
    mn_entry_setting setting;
    std::shared_ptr<Value> last;

    Value operator()() const { return *last; }

    void operator()(Value value) const {
        if (setEntry(actor, entry, setting, value)) *last = value;
    }
};

// The getter and the setter of a Property, from one thing that is both.
template <typename Value, typename Access>
typename Property<Value>::Accessors both(const Access &access) {
    return {access, access};
}

Property<float>::Accessors local(Actor &actor, const BoneData &bone, float scale, float &(*field)(mn_bone_pose &)) {
    return both<float>(Local{actor, bone.name, field, scale});
}

Property<float>::Accessors world(Actor &actor, const BoneData &bone, float scale, float mn_matrix::*field) {
    return {World{actor, bone.name, field, scale}, nullptr};
}

Property<float>::Accessors channel(Actor &actor, const SlotData &slot, uint8_t mn_color::*field) {
    return both<float>(Channel{actor, slot.name, field});
}

template <typename Value>
typename Property<Value>::Accessors setting(Actor &actor, uint32_t entry, mn_entry_setting which, Value initial) {
    return both<Value>(Setting<Value>{actor, entry, which, std::make_shared<Value>(initial)});
}

}  // namespace

Bone::Bone(Actor &actor, const BoneData &boneData, Bone *parentBone, float scale)
    : data(&boneData),
      parent(parentBone),
      x(local(actor, boneData, scale, [](mn_bone_pose &pose) -> float & { return pose.position.x; })),
      y(local(actor, boneData, scale, [](mn_bone_pose &pose) -> float & { return pose.position.y; })),
      rotation(local(actor, boneData, 1, [](mn_bone_pose &pose) -> float & { return pose.rotation; })),
      scaleX(local(actor, boneData, 1, [](mn_bone_pose &pose) -> float & { return pose.scale.x; })),
      scaleY(local(actor, boneData, 1, [](mn_bone_pose &pose) -> float & { return pose.scale.y; })),
      shearX(local(actor, boneData, 1, [](mn_bone_pose &pose) -> float & { return pose.shear.x; })),
      shearY(local(actor, boneData, 1, [](mn_bone_pose &pose) -> float & { return pose.shear.y; })),
      // Spine names a matrix by rows, and marionet.h by columns.
      a(world(actor, boneData, 1, &mn_matrix::a)),
      b(world(actor, boneData, 1, &mn_matrix::c)),
      c(world(actor, boneData, 1, &mn_matrix::b)),
      d(world(actor, boneData, 1, &mn_matrix::d)),
      worldX(world(actor, boneData, scale, &mn_matrix::tx)),
      worldY(world(actor, boneData, scale, &mn_matrix::ty)) {}

Slot::Slot(Actor &actor, const SlotData &slotData, Bone *slotBone)
    : data(&slotData),
      bone(slotBone),
      color{{channel(actor, slotData, &mn_color::r)},
            {channel(actor, slotData, &mn_color::g)},
            {channel(actor, slotData, &mn_color::b)},
            {channel(actor, slotData, &mn_color::a)}},
      _actor(actor) {}

std::string Slot::getAttachmentName() const {
    const char *name = stateOf(_actor, data->name).attachment;
    return name ? name : "";
}

TrackEntry::TrackEntry(Actor &actor, uint32_t entryId, int track, const AnimationData &played, bool loops)
    : id(entryId),
      trackIndex(track),
      animation(&played),
      loop(setting(actor, id, MN_ENTRY_SETTING_LOOP, loops)),
      timeScale(setting(actor, id, MN_ENTRY_SETTING_SPEED, 1.0f)),
      alpha(setting(actor, id, MN_ENTRY_SETTING_WEIGHT, 1.0f)),
      delay(setting(actor, id, MN_ENTRY_SETTING_DELAY, 0.0f)),
      mixDuration(setting(actor, id, MN_ENTRY_SETTING_FADE, 0.0f)),
      trackEnd(setting(actor, id, MN_ENTRY_SETTING_END_AFTER, std::numeric_limits<float>::max())),
      animationStart(
          Property<float>::Accessors{[this] { return _start; }, [this](float start) { setRange(start, _end); }}),
      animationEnd(Property<float>::Accessors{[this] { return _end; }, [this](float end) { setRange(_start, end); }}),
      trackTime(Property<float>::Accessors{[this] { return static_cast<float>(playing().elapsed); },
                                           [this](float time) { setEntry(_actor, id, MN_ENTRY_SETTING_TIME, time); }}),
      _actor(actor),
      _end(played.duration) {}

float TrackEntry::getAnimationTime() const { return static_cast<float>(playing().time); }

bool TrackEntry::isComplete() const { return playing().is_complete; }

const mn_playing &TrackEntry::playing() const {
    auto current = sized<mn_playing>();
    if (worked(mn_skeleton_get_playing(_actor.upToDate(), trackIndex, &current)) && current.entry == id) {
        _lastSeen = current;
    }
    return _lastSeen;
}

void TrackEntry::setRange(float start, float end) {
    if (!worked(mn_skeleton_set_entry_range(_actor.upToDate(), id, start, end))) return;
    _start = start;
    _end = end;
    _actor.noteNewAnimation();
}

}  // namespace marionet
