// The character as a node: making it, its frame, and its children between slots.

#include "marionet/SkeletonAnimation.h"

#include <algorithm>
#include <cmath>

#include "Character.h"
#include "Stage.h"

namespace marionet {

using detail::report;
using detail::SlotNode;
using detail::worked;

SkeletonAnimation::SkeletonAnimation() = default;
SkeletonAnimation::~SkeletonAnimation() = default;

SkeletonAnimation *SkeletonAnimation::createWithFile(const std::string &skeletonFile, const std::string &atlasFile,
                                                     float scale) {
    SkeletonData *data = SkeletonData::create(skeletonFile, atlasFile, scale);
    return data ? createWithData(data) : nullptr;
}

SkeletonAnimation *SkeletonAnimation::createWithJsonFile(const std::string &skeletonFile, const std::string &atlasFile,
                                                         float scale) {
    return createWithFile(skeletonFile, atlasFile, scale);
}

SkeletonAnimation *SkeletonAnimation::createWithBinaryFile(const std::string &skeletonFile,
                                                           const std::string &atlasFile, float scale) {
    return createWithFile(skeletonFile, atlasFile, scale);
}

SkeletonAnimation *SkeletonAnimation::createWithData(SkeletonData *data) {
    auto *node = new SkeletonAnimation;
    node->autorelease();
    return node->initWithData(data) ? node : nullptr;
}

bool SkeletonAnimation::initWithData(SkeletonData *data) {
    if (!data || _character) {
        report(data ? "a character is given its skeleton data once" : "the skeleton data is null");
        return false;
    }
    Skeleton skeleton;
    if (!Node::init() || !worked(mn_skeleton_new(data->getRig(), skeleton.put()))) return false;
    _character.reset(new detail::Character(data, std::move(skeleton)));
    setGLProgramState(detail::Stage::get().batch.shaders.stock(detail::Sampling::Premultiplied));
    return true;
}

SkeletonData *SkeletonAnimation::getSkeletonData() const { return _character->data; }

mn_skeleton SkeletonAnimation::getSkeleton() const { return _character->actor.posed(); }

void SkeletonAnimation::onEnter() {
    Node::onEnter();
    scheduleUpdate();
}

void SkeletonAnimation::onExit() {
    unscheduleUpdate();
    Node::onExit();
}

void SkeletonAnimation::update(float deltaTime) {
    Node::update(deltaTime);
    if (!std::isfinite(deltaTime)) return report("an update's time is not a number");
    _character->actor.addTime(deltaTime);
    detail::Stage::get().add(*this, *_character);
}

void SkeletonAnimation::draw(cocos2d::Renderer *renderer, const cocos2d::Mat4 &transform, uint32_t flags) {
    auto &slotNodes = _character->slotNodes;
    const auto isRemoved = [this](const cocos2d::RefPtr<SlotNode> &node) { return node->getParent() != this; };
    slotNodes.erase(std::remove_if(slotNodes.begin(), slotNodes.end(), isRemoved), slotNodes.end());
    if (_displayedOpacity == 0 && slotNodes.empty()) return;

    detail::Mesh &mesh = _character->mesh;
    mesh.write(_character->actor.posed(), {_displayedColor.r, _displayedColor.g, _displayedColor.b, _displayedOpacity});
    const detail::Visit turn{*renderer, transform, flags, _globalZOrder, getGLProgramState(), _character->hasTwoColors};
    size_t drawn = 0;
    if (!slotNodes.empty()) {
        // Those that have had their turn are moved to the front.
        auto waiting = slotNodes.begin();
        for (const mn_slot_range &range : mesh.slots()) {
            const auto found = std::find_if(waiting, slotNodes.end(), [&](const cocos2d::RefPtr<SlotNode> &node) {
                return node->slot == range.slot;
            });
            if (found == slotNodes.end() || (*found)->getChildrenCount() == 0) continue;
            const size_t end = range.first_index + range.index_count;
            mesh.draw(turn, drawn, end);
            drawn = std::max(drawn, end);
            (*found)->visitInTurn(renderer, transform, flags);
            std::iter_swap(waiting++, found);
        }
    }
    mesh.draw(turn, drawn, mesh.indexCount());
}

cocos2d::Rect SkeletonAnimation::getBoundingBox() const {
    mn_rect bounds{};
    worked(mn_skeleton_get_bounds(getSkeleton(), &bounds, nullptr));
    const float scale = _character->data->getScale();
    const cocos2d::Rect own(bounds.x * scale, bounds.y * scale, bounds.width * scale, bounds.height * scale);
    return cocos2d::RectApplyAffineTransform(own, getNodeToParentAffineTransform());
}

bool SkeletonAnimation::addSlotNode(const std::string &slotName, cocos2d::Node *node) {
    const SkeletonData &data = *_character->data;
    uint32_t slot = 0;
    if (!worked(mn_rig_find_slot(data.getRig(), slotName.c_str(), &slot))) return false;
    if (!node || node->getParent()) {
        report("the node for slot \"" + slotName + (node ? "\" has a parent already" : "\" is null"));
        return false;
    }
    auto &slotNodes = _character->slotNodes;
    auto found = std::find_if(slotNodes.begin(), slotNodes.end(), [&](const cocos2d::RefPtr<SlotNode> &known) {
        return known->slot == slot && known->getParent() == this;
    });
    if (found == slotNodes.end()) {
        const char *bone = data.getBones()[data.getSlots()[slot].boneIndex].name;
        auto *made = new SlotNode(_character->actor, slot, bone, data.getScale());
        made->setCameraMask(getCameraMask());
        addChild(made);
        found = slotNodes.emplace(slotNodes.end(), made);
        made->release();
    }
    (*found)->addChild(node);
    return true;
}

}  // namespace marionet
