#pragma once

#include <marionet.hpp>
#include <utility>

#include "report.h"

namespace marionet {
namespace detail {

// A skeleton that is posed late. Many are posed much faster together, so an update only notes its time, for the stage.
// Whoever needs the skeleton before then has it posed alone, and cannot tell the difference.
class Actor {
public:
    explicit Actor(Skeleton skeleton) : _skeleton(std::move(skeleton)) {}

    // For what does not depend on time.
    mn_skeleton asItIs() const { return _skeleton; }

    // With all the time of its updates behind it.
    mn_skeleton upToDate() {
        if (_isBehind) worked(mn_skeleton_advance(_skeleton, takeTime()));
        return _skeleton;
    }

    // The same, and showing what has been played since.
    mn_skeleton posed() {
        if (_isBehind || _hasNewAnimation) worked(mn_skeleton_advance(_skeleton, takeTime()));
        return _skeleton;
    }

    void addTime(double seconds) {
        upToDate();
        _seconds = seconds;
        _isBehind = true;
    }

    void noteNewAnimation() { _hasNewAnimation = true; }

    bool isBehind() const { return _isBehind; }

    // The caller advances it by this much.
    double takeTime() {
        const double seconds = _isBehind ? _seconds : 0;
        _isBehind = _hasNewAnimation = false;
        return seconds;
    }

private:
    Skeleton _skeleton;
    double _seconds = 0;
    bool _isBehind = false;
    bool _hasNewAnimation = false;
};

}  // namespace detail
}  // namespace marionet
