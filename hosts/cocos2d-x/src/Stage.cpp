#include "Stage.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "Character.h"
#include "base/CCAutoreleasePool.h"
#include "base/CCDirector.h"
#include "base/CCEventDispatcher.h"
#include "base/CCEventType.h"

namespace marionet {
namespace detail {

using cocos2d::Director;

Stage &Stage::get() {
    // It is never destroyed: by then the engine and its GL context would have gone.
    static Stage *stage = new Stage;
    stage->listen(stage->_beforeDraw, Director::EVENT_BEFORE_DRAW, &Stage::beforeDraw);
    stage->listen(stage->_afterDraw, Director::EVENT_AFTER_DRAW, &Stage::afterDraw);
    stage->listen(stage->_afterLostContext, EVENT_RENDERER_RECREATED, &Stage::afterLostContext);
    return *stage;
}

void Stage::listen(cocos2d::RefPtr<cocos2d::EventListenerCustom> &listener, const char *event,
                   void (Stage::*handle)()) {
    // The dispatcher lets go of it when the director restarts, or the game removes all listeners.
    if (listener && listener->getReferenceCount() > 1) return;
    cocos2d::AutoreleasePool ownPool;
    listener =
        cocos2d::EventListenerCustom::create(event, [this, handle](cocos2d::EventCustom *) { (this->*handle)(); });
    // Before the game's own, which may read poses, or visit characters for the next frame.
    const int first = std::numeric_limits<int>::min();
    Director::getInstance()->getEventDispatcher()->addEventListenerWithFixedPriority(listener, first);
}

void Stage::add(cocos2d::Node &node, Character &character) {
    if (!character.isOnStage) _waiting.push_back({&node, &character, node.isRunning(), false});
    character.isOnStage = true;
}

void Stage::beforeDraw() {
    // A listener may draw a frame of its own.
    if (!_cast.empty()) return;
    _cast.swap(_waiting);
    pose();
    for (const Member &member : _cast) {
        // What listens to a character that has left the scene since its update may have gone.
        const bool hasLeft = member.wasRunning && !member.node->isRunning();
        if (member.hasEvents && !hasLeft) member.character->tracks.deliver(*member.node);
    }
    _cast.clear();
}

void Stage::pose() {
    _steps.clear();
    _outputs.clear();
    for (Member &member : _cast) {
        Actor &actor = member.character->actor;
        member.character->isOnStage = false;
        // One that was posed alone meanwhile may have had events then.
        member.hasEvents = !actor.isBehind();
        if (actor.isBehind()) _steps.push_back({actor.takeTime(), member.character->data.get(), &member});
    }
    // Neighbours of one rig are posed side by side, in vector lanes.
    std::sort(_steps.begin(), _steps.end(), [](const Step &left, const Step &right) {
        return std::tie(left.seconds, left.rig, left.member) < std::tie(right.seconds, right.rig, right.member);
    });
    for (const Step &step : _steps) {
        _outputs.push_back(sized<mn_output>());
        _outputs.back().skeleton = step.member->character->actor.asItIs();
    }
    for (size_t first = 0, end = 0; first < _steps.size(); first = end) {
        while (end < _steps.size() && _steps[end].seconds == _steps[first].seconds) ++end;
        worked(mn_skeletons_update(&_outputs[first], end - first, nullptr, _steps[first].seconds));
    }
    for (size_t index = 0; index < _steps.size(); ++index) _steps[index].member->hasEvents = _outputs[index].has_events;
}

void Stage::afterDraw() {
    batch.endFrame();
    outfits.removeUnused();
    textures.releaseUnused();
}

void Stage::afterLostContext() { batch.shaders.forgetLostPrograms(); }

}  // namespace detail
}  // namespace marionet
