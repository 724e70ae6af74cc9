// MIT OR Apache-2.0.

#pragma once

#include <deque>
#include <marionet.hpp>
#include <string>
#include <vector>

#include "base/CCRef.h"

namespace marionet {

struct AnimationData {
    const char *name;
    // Seconds.
    float duration;
};

struct BoneData {
    const char *name;
    float length;
    // -1 for the root.
    int parentIndex;
};

struct SlotData {
    const char *name;
    int boneIndex;
};

// A Spine skeleton file with its pages. Characters of the same files share one, and it goes with the last of them:
// retain it to keep it loaded.
class SkeletonData : public cocos2d::Ref {
public:
    // Reads JSON or binary of any version, or logs why not and gives null. Without `atlasFile` it takes the one
    // beside the skeleton. `pageAlpha` is for pages that were exported premultiplied, if their atlas does not say so.
    static SkeletonData *create(const std::string &skeletonFile, const std::string &atlasFile = "", float scale = 1,
                                mn_page_alpha pageAlpha = MN_PAGE_ALPHA_AUTO);

    const std::vector<AnimationData> &getAnimations() const { return _animations; }
    const std::vector<BoneData> &getBones() const { return _bones; }
    const std::vector<SlotData> &getSlots() const { return _slots; }

    // Null if there is none of that name.
    const AnimationData *findAnimation(const std::string &name) const;

    // Points to a unit of the file.
    float getScale() const { return _scale; }

    // For the calls of marionet.h. Do not free it.
    mn_rig getRig() const { return _rig; }

private:
    SkeletonData(std::string key, Rig rig, float scale);
    ~SkeletonData() override;

    const char *keep(const char *name);

    std::string _key;
    Rig _rig;
    float _scale;
    std::deque<std::string> _names;
    std::vector<AnimationData> _animations;
    std::vector<BoneData> _bones;
    std::vector<SlotData> _slots;
};

}  // namespace marionet
