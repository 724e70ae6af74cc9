#pragma once

#include <map>
#include <string>
#include <vector>

#include "Actor.h"
#include "Mesh.h"
#include "SlotNode.h"
#include "Tracks.h"
#include "base/CCRefPtr.h"
#include "marionet/Parts.h"

namespace marionet {
namespace detail {

// All that a SkeletonAnimation holds.
struct Character {
    Character(SkeletonData *skeletonData, Skeleton skeleton)
        : data(skeletonData),
          actor(std::move(skeleton)),
          tracks(actor, *skeletonData),
          mesh(skeletonData->getScale()) {}

    cocos2d::RefPtr<SkeletonData> data;
    Actor actor;
    Tracks tracks;
    Mesh mesh;
    // Those that the game has asked for, by index.
    std::map<int, std::unique_ptr<Bone>> bones;
    std::map<int, std::unique_ptr<Slot>> slots;
    std::vector<cocos2d::RefPtr<SlotNode>> slotNodes;
    // Those that have been logged, and still hold.
    std::vector<std::string> dressWarnings;
    bool hasTwoColors = true;
    bool isOnStage = false;
};

}  // namespace detail
}  // namespace marionet
