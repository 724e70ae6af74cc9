#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "Shaders.h"
#include "Textures.h"
#include "renderer/CCRenderer.h"
#include "renderer/CCTrianglesCommand.h"

namespace marionet {
namespace detail {

// As Marionet writes it, in the node's space.
struct Vertex {
    float x, y;
    mn_color dark;
    mn_color color;
    float u, v;
};

// How one visit of a node is drawn.
struct Visit {
    cocos2d::Renderer &renderer;
    const cocos2d::Mat4 &transform;
    uint32_t flags;
    float globalZ;
    cocos2d::GLProgramState *program;
    bool hasTwoColors;
};

// Triangles of one texture and one blend. The indices count from `vertices`, and use only the range that is given.
struct Piece {
    const Vertex *vertices;
    size_t firstVertex, vertexCount;
    const uint16_t *indices;
    size_t indexCount;
    const Page &page;
    mn_blend blend;
};

// Room that stays where it is until `clear`.
template <typename Item, size_t BlockSize>
class Arena {
public:
    // At most a block.
    Item *take(size_t count) {
        if (_used + count > BlockSize) {
            ++_block;
            _used = 0;
        }
        if (_block == _blocks.size()) _blocks.emplace_back(new Item[BlockSize]);
        _used += count;
        return _blocks[_block].get() + (_used - count);
    }

    void clear() { _block = _used = 0; }

private:
    std::vector<std::unique_ptr<Item[]>> _blocks;
    size_t _block = 0;
    size_t _used = 0;
};

// A frame's commands, each with a copy of its triangles. The engine reads them long after the visit, and by then a
// character may have been posed and visited again for a RenderTexture, or destroyed.
class Batch {
public:
    // The engine takes less than its buffers hold.
    static constexpr size_t MOST_VERTICES = cocos2d::Renderer::VBO_SIZE - 1;
    static constexpr size_t MOST_INDICES = (cocos2d::Renderer::INDEX_VBO_SIZE - 1) / 3 * 3;

    void add(const Visit &visit, const Piece &piece);
    void endFrame();

    Shaders shaders;

private:
    struct Command {
        cocos2d::TrianglesCommand triangles;
        cocos2d::RefPtr<cocos2d::GLProgramState> program;
    };

    Arena<cocos2d::V3F_C4B_T2F, MOST_VERTICES> _vertices;
    Arena<uint16_t, MOST_INDICES> _indices;
    std::deque<Command> _commands;
    size_t _commandCount = 0;
};

}  // namespace detail
}  // namespace marionet
