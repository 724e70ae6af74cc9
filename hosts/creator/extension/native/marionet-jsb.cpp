// Puts `marionetNative` on the script engine's global object. It has the two functions of Node's addon.

#include <array>
#include <cstdint>
#include <cstring>

#include "bindings/jswrapper/SeApi.h"
#include "plugins/Plugins.h"

#if MARIONET_HAS_LIBRARY

// Not in marionet.h: it takes any call by its number, and belongs with the scripts of the same build.
extern "C" uint32_t mn_script_call(uint32_t number, const uint64_t *slots);

namespace {

// Scripts pass halves of an address as signed numbers.
uint32_t wordOf(const se::Value &value) {
    return static_cast<uint32_t>(static_cast<int64_t>(value.toDouble()));
}

bool bytesOf(const se::Value &value, uint8_t **bytes, size_t *length) {
    return value.isObject() && value.toObject()->isTypedArray() && value.toObject()->getTypedArrayData(bytes, length);
}

// call(number, low, high): status
bool marionetCall(se::State &state) {
    const auto &args = state.args();
    if (args.size() != 3 || !args[0].isNumber() || !args[1].isNumber() || !args[2].isNumber()) {
        SE_REPORT_ERROR("%s", "marionetNative.call takes three numbers");
        return false;
    }
    const auto address = static_cast<uintptr_t>(uint64_t{wordOf(args[2])} << 32 | wordOf(args[1]));
    state.rval().setUint32(mn_script_call(wordOf(args[0]), reinterpret_cast<const uint64_t *>(address)));
    return true;
}

// addressOf(bytes: Uint8Array, halves: Uint32Array)
bool marionetAddressOf(se::State &state) {
    const auto &args = state.args();
    uint8_t *bytes = nullptr;
    uint8_t *out = nullptr;
    size_t length = 0;
    size_t room = 0;
    std::array<uint32_t, 2> halves{};
    if (args.size() != 2 || !bytesOf(args[0], &bytes, &length) || !bytesOf(args[1], &out, &room) || room < sizeof halves) {
        SE_REPORT_ERROR("%s", "marionetNative.addressOf takes a typed array, and a Uint32Array of two");
        return false;
    }
    const uint64_t address = reinterpret_cast<uintptr_t>(bytes);
    halves = {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)};
    std::memcpy(out, halves.data(), sizeof halves);
    return true;
}

} // namespace

SE_BIND_FUNC(marionetCall)
SE_BIND_FUNC(marionetAddressOf)

static bool defineBinding(se::Object *global) {
    se::HandleObject binding(se::Object::createPlainObject());
    binding->defineFunction("call", _SE(marionetCall));
    binding->defineFunction("addressOf", _SE(marionetAddressOf));
    return global->setProperty("marionetNative", se::Value(binding.get()));
}

static void loadPlugin() {
    // The script engine starts again after `game.restart()`, so this listens for good.
    static cc::plugin::Listener listener(cc::plugin::BusType::SCRIPT_ENGINE);
    listener.receive([](cc::plugin::ScriptEngineEvent event) {
        if (event == cc::plugin::ScriptEngineEvent::POST_INIT) {
            se::ScriptEngine::getInstance()->addRegisterCallback(defineBinding);
        }
    });
}

#else

// The scripts find no `marionetNative`, and use WebAssembly.
static void loadPlugin() {}

#endif

CC_PLUGIN_ENTRY(marionet_jsb, loadPlugin)
