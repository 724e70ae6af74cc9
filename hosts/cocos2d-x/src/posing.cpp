// Skins, attachments, bones and slots.

#include "Character.h"
#include "marionet/SkeletonAnimation.h"

namespace marionet {
namespace {

using detail::Character;
using detail::worked;

Bone *boneAt(Character &character, int index) {
    // From the root down, since a chain may be longer than the stack is deep.
    const std::vector<BoneData> &all = character.data->getBones();
    std::vector<int> unmade;
    int known = index;
    for (; known >= 0 && character.bones.count(known) == 0; known = all[known].parentIndex) unmade.push_back(known);
    Bone *bone = known < 0 ? nullptr : character.bones[known].get();
    for (auto each = unmade.rbegin(); each != unmade.rend(); ++each) {
        bone = new Bone(character.actor, all[*each], bone, character.data->getScale());
        character.bones[*each].reset(bone);
    }
    return bone;
}

}  // namespace

bool SkeletonAnimation::setSkin(const std::string &skinName) {
    const char *name = skinName.c_str();
    return worked(mn_skeleton_set_skins(_character->actor.upToDate(), &name, skinName.empty() ? 0 : 1, true));
}

bool SkeletonAnimation::setSkins(const std::vector<std::string> &skinNames) {
    std::vector<const char *> names;
    for (const std::string &name : skinNames) names.push_back(name.c_str());
    return worked(mn_skeleton_set_skins(_character->actor.upToDate(), names.data(), names.size(), false));
}

bool SkeletonAnimation::setAttachment(const std::string &slotName, const std::string &attachmentName) {
    return setAttachment(slotName, attachmentName.c_str());
}

bool SkeletonAnimation::setAttachment(const std::string &slotName, const char *attachmentName) {
    const char *name = attachmentName && *attachmentName ? attachmentName : nullptr;
    return worked(mn_skeleton_set_attachment(_character->actor.upToDate(), slotName.c_str(), name));
}

void SkeletonAnimation::setToSetupPose() { worked(mn_skeleton_reset_pose(_character->actor.upToDate(), true, true)); }

void SkeletonAnimation::setBonesToSetupPose() {
    worked(mn_skeleton_reset_pose(_character->actor.upToDate(), true, false));
}

void SkeletonAnimation::setSlotsToSetupPose() {
    worked(mn_skeleton_reset_pose(_character->actor.upToDate(), false, true));
}

void SkeletonAnimation::updateWorldTransform() { _character->actor.posed(); }

Bone *SkeletonAnimation::findBone(const std::string &boneName) {
    uint32_t index = 0;
    if (mn_rig_find_bone(_character->data->getRig(), boneName.c_str(), &index) != MN_STATUS_OK) return nullptr;
    return boneAt(*_character, static_cast<int>(index));
}

Slot *SkeletonAnimation::findSlot(const std::string &slotName) {
    uint32_t index = 0;
    if (mn_rig_find_slot(_character->data->getRig(), slotName.c_str(), &index) != MN_STATUS_OK) return nullptr;
    std::unique_ptr<Slot> &slot = _character->slots[static_cast<int>(index)];
    const SlotData &data = _character->data->getSlots()[index];
    if (!slot) slot.reset(new Slot(_character->actor, data, boneAt(*_character, data.boneIndex)));
    return slot.get();
}

void SkeletonAnimation::setTwoColorTint(bool enabled) { _character->hasTwoColors = enabled; }

bool SkeletonAnimation::isTwoColorTint() const { return _character->hasTwoColors; }

}  // namespace marionet
