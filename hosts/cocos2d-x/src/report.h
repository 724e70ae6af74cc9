// Failures go to the engine's log, in release builds too, and the game carries on.

#pragma once

#include <marionet.h>

#include <string>

#include "base/CCConsole.h"

namespace marionet {
namespace detail {

inline void report(const std::string &message) { cocos2d::log("marionet: %s", message.c_str()); }

inline bool worked(mn_status status) {
    if (status != MN_STATUS_OK) report(mn_error_message());
    return status == MN_STATUS_OK;
}

}  // namespace detail
}  // namespace marionet
