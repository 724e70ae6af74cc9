#pragma once

#include <functional>
#include <vector>

#include "2d/CCNode.h"
#include "Batch.h"
#include "Files.h"
#include "Textures.h"
#include "base/CCEventListenerCustom.h"
#include "base/CCRefPtr.h"

namespace marionet {
namespace detail {

struct Character;

// What all characters share, and their part in the director's frame:
//
//   update       each notes its time, and comes on stage
//   before draw  all are posed together, and then their listeners are called
//   visit        each queues its triangles
//   after draw   the triangles are dropped, and so are textures that nothing uses
class Stage {
public:
    static Stage &get();

    void add(cocos2d::Node &node, Character &character);

    Textures textures;
    Files outfits{textures};
    Batch batch;

private:
    struct Member {
        cocos2d::RefPtr<cocos2d::Node> node;
        Character *character;
        bool wasRunning;
        bool hasEvents;
    };
    struct Step {
        double seconds;
        const void *rig;
        Member *member;
    };

    Stage() = default;

    void listen(cocos2d::RefPtr<cocos2d::EventListenerCustom> &listener, const char *event, void (Stage::*handle)());
    void beforeDraw();
    void pose();
    void afterDraw();
    void afterLostContext();

    cocos2d::RefPtr<cocos2d::EventListenerCustom> _beforeDraw, _afterDraw, _afterLostContext;
    std::vector<Member> _waiting, _cast;
    std::vector<Step> _steps;
    std::vector<mn_output> _outputs;
};

}  // namespace detail
}  // namespace marionet
