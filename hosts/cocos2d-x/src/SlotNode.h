#pragma once

#include "2d/CCNode.h"
#include "Actor.h"

namespace marionet {
namespace detail {

// Stands between a character and the nodes on one of its slots. Being a child, it passes on the scene's calls and the
// cascades; but it lies where its bone does, and is drawn when the character comes to its slot.
class SlotNode : public cocos2d::Node {
public:
    SlotNode(Actor &actor, uint32_t slotIndex, const char *bone, float scale)
        : slot(slotIndex), _actor(actor), _bone(bone), _scale(scale) {
        Node::setCascadeColorEnabled(true);
        Node::setCascadeOpacityEnabled(true);
    }

    void visit(cocos2d::Renderer *, const cocos2d::Mat4 &, uint32_t) override {}

    void visitInTurn(cocos2d::Renderer *renderer, const cocos2d::Mat4 &transform, uint32_t flags) {
        Node::visit(renderer, transform, flags | FLAGS_TRANSFORM_DIRTY);
    }

    const cocos2d::Mat4 &getNodeToParentTransform() const override {
        mn_matrix world{};
        // Without a parent it may have outlived the character.
        if (_parent && worked(mn_skeleton_get_bone_world(_actor.posed(), _bone, &world))) {
            _transform.set(world.a, world.c, 0, world.tx * _scale, world.b, world.d, 0, world.ty * _scale, 0, 0, 1, 0,
                           0, 0, 0, 1);
        }
        return _transform;
    }

    const cocos2d::Mat4 &getParentToNodeTransform() const override {
        _inverseDirty = true;
        return Node::getParentToNodeTransform();
    }

    const uint32_t slot;

private:
    Actor &_actor;
    const char *_bone;
    float _scale;
};

}  // namespace detail
}  // namespace marionet
