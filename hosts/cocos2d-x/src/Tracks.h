#pragma once

#include <map>
#include <memory>

#include "Actor.h"
#include "marionet/Parts.h"

namespace marionet {
namespace detail {

struct Listeners {
    TrackListener start, interrupt, end, dispose, complete;
    EventListener event;
};

// A character's track entries, and who listens to them.
class Tracks {
public:
    Tracks(Actor &actor, const SkeletonData &data) : _actor(actor), _data(data) {}

    // The entry with this id, which is made if it is new. `animation` is null for a fade to nothing.
    TrackEntry *entry(uint32_t id, int track, const char *animation, bool loops);

    // What was queued on a track will never play. Marionet has no event for that.
    void discardQueued(int track);
    void discardAllQueued();

    // One past the highest track that has had an entry.
    int count() const { return _trackCount; }

    // Null for an entry that it does not have, which is logged.
    Listeners *listenersOf(const TrackEntry *entry);

    // Calls the listeners for all that has happened, until nothing but the caller holds `owner`.
    void deliver(const cocos2d::Ref &owner);

    Listeners listeners;

private:
    struct Playing {
        std::unique_ptr<TrackEntry> entry;
        Listeners listeners;
        bool hasStarted = false;
        bool isDiscarded = false;
    };
    struct Happening;

    void deliver(const Happening &happening);
    void dispose(uint32_t id);
    template <typename Listener, typename... Arguments>
    void call(Playing &playing, Listener Listeners::*which, Arguments... arguments);

    Actor &_actor;
    const SkeletonData &_data;
    std::map<uint32_t, Playing> _playing;
    int _trackCount = 0;
};

}  // namespace detail
}  // namespace marionet
