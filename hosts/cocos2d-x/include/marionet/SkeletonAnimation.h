// A Spine character of any version as a Cocos2d-x 3.17 node, with any part swappable for any picture.
// MIT OR Apache-2.0.
//
// A call that fails logs the cause, changes nothing, and gives null or false. All of it is for the engine's thread.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "2d/CCNode.h"
#include "marionet/Parts.h"
#include "marionet/SkeletonData.h"

namespace cocos2d {
class SpriteFrame;
class Texture2D;
}  // namespace cocos2d

namespace marionet {
namespace detail {
struct Character;
}

// How a picture is placed: the settings of an outfit file's swap, each at its default. marionet.h describes them.
struct SwapOptions : mn_swap_options {
    SwapOptions() { static_cast<mn_swap_options &>(*this) = sized<mn_swap_options>(); }
};

class SkeletonAnimation : public cocos2d::Node {
public:
    // The three are the same, since a file's content tells its format. See `SkeletonData::create`.
    static SkeletonAnimation *createWithFile(const std::string &skeletonFile, const std::string &atlasFile = "",
                                             float scale = 1);
    static SkeletonAnimation *createWithJsonFile(const std::string &skeletonFile, const std::string &atlasFile = "",
                                                 float scale = 1);
    static SkeletonAnimation *createWithBinaryFile(const std::string &skeletonFile, const std::string &atlasFile = "",
                                                   float scale = 1);
    static SkeletonAnimation *createWithData(SkeletonData *data);

    SkeletonData *getSkeletonData() const;
    // For the calls of marionet.h, in the file's units. Ask for it at each use, which brings the pose up to date.
    // Do not free it.
    mn_skeleton getSkeleton() const;

    // Playback

    TrackEntry *setAnimation(int trackIndex, const std::string &name, bool loop);
    TrackEntry *addAnimation(int trackIndex, const std::string &name, bool loop, float delay = 0);
    TrackEntry *setEmptyAnimation(int trackIndex, float mixDuration);
    TrackEntry *addEmptyAnimation(int trackIndex, float mixDuration, float delay = 0);
    void setEmptyAnimations(float mixDuration);
    void clearTrack(int trackIndex = 0);
    void clearTracks();
    TrackEntry *getCurrent(int trackIndex = 0);
    const AnimationData *findAnimation(const std::string &name) const;
    bool setMix(const std::string &fromAnimation, const std::string &toAnimation, float duration);
    bool setDefaultMix(float duration);
    void setTimeScale(float scale);
    float getTimeScale() const;

    // Listeners are called after all the frame's updates and before it is drawn, never from inside another call.
    void setStartListener(const TrackListener &listener);
    void setInterruptListener(const TrackListener &listener);
    void setEndListener(const TrackListener &listener);
    void setDisposeListener(const TrackListener &listener);
    void setCompleteListener(const TrackListener &listener);
    void setEventListener(const EventListener &listener);
    void setTrackStartListener(TrackEntry *entry, const TrackListener &listener);
    void setTrackInterruptListener(TrackEntry *entry, const TrackListener &listener);
    void setTrackEndListener(TrackEntry *entry, const TrackListener &listener);
    void setTrackDisposeListener(TrackEntry *entry, const TrackListener &listener);
    void setTrackCompleteListener(TrackEntry *entry, const TrackListener &listener);
    void setTrackEventListener(TrackEntry *entry, const EventListener &listener);

    // Pose

    // An empty name is the default skin. Slots keep what they show, until `setSlotsToSetupPose`.
    bool setSkin(const std::string &skinName);
    // Wears them together, and puts the slots back to their setup attachments. Later ones win.
    bool setSkins(const std::vector<std::string> &skinNames);
    // An empty or null name empties the slot.
    bool setAttachment(const std::string &slotName, const std::string &attachmentName);
    bool setAttachment(const std::string &slotName, const char *attachmentName);
    void setToSetupPose();
    void setBonesToSetupPose();
    void setSlotsToSetupPose();
    // Never needed, since reading or drawing the pose brings it up to date.
    void updateWorldTransform();
    // Null if there is none of that name, which is not logged.
    Bone *findBone(const std::string &boneName);
    Slot *findSlot(const std::string &slotName);

    // On at first.
    void setTwoColorTint(bool enabled);
    bool isTwoColorTint() const;

    // Dress-up, of this character alone. A picture's texture is retained for as long as it is worn.

    // Replaces the slot's picture. The new one follows the slot's bone, mesh and colour.
    bool swap(const std::string &slotName, cocos2d::Texture2D *picture, const SwapOptions &options = {});
    bool swap(const std::string &slotName, cocos2d::SpriteFrame *picture, const SwapOptions &options = {});
    // Takes back the slot's swaps, or only those for one attachment.
    bool unswap(const std::string &slotName, const std::string &attachmentName = "");
    // Adds a picture over the slot's own, or to an empty slot.
    bool overlay(const std::string &slotName, cocos2d::Texture2D *picture, const SwapOptions &options = {});
    bool overlay(const std::string &slotName, cocos2d::SpriteFrame *picture, const SwapOptions &options = {});
    bool removeOverlays(const std::string &slotName);
    bool dye(const std::string &slotName, const cocos2d::Color4B &color);
    bool undye(const std::string &slotName);
    bool hide(const std::string &slotName);
    bool unhide(const std::string &slotName);

    // Wears an outfit in place of the one worn. Its pictures are files, "ATLAS#FRAME", or names in SpriteFrameCache.
    bool wearFile(const std::string &outfitFile);
    bool wear(const std::string &outfitJson);
    // Adds one entry of an outfit's "items", in place of any of its name.
    bool putOn(const std::string &itemJson);
    bool takeOff(const std::string &itemName);
    // The text of an outfit file, for `wear`. Direct swaps and dyes are not part of it.
    std::string getOutfit() const;
    // Takes off the outfit, and undoes all direct changes.
    void undress();

    // Makes `node` a descendant that follows the slot's bone, and is drawn just in front of the slot.
    // `node->removeFromParent()` takes it off.
    bool addSlotNode(const std::string &slotName, cocos2d::Node *node);

    // Node

    // Of its pictures, in the parent's space.
    cocos2d::Rect getBoundingBox() const override;
    void update(float deltaTime) override;
    void draw(cocos2d::Renderer *renderer, const cocos2d::Mat4 &transform, uint32_t flags) override;
    void onEnter() override;
    void onExit() override;

protected:
    SkeletonAnimation();
    ~SkeletonAnimation() override;
    // A subclass calls this once, before anything else. It fails for null.
    bool initWithData(SkeletonData *data);

private:
    std::unique_ptr<detail::Character> _character;
};

}  // namespace marionet
