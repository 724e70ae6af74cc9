#include "Mesh.h"

#include <algorithm>
#include <cstddef>

#include "Stage.h"
#include "report.h"

namespace marionet {
namespace detail {
namespace {

mn_vertex_layout vertexLayout() {
    auto layout = sized<mn_vertex_layout>();
    layout.stride = sizeof(Vertex);
    layout.position = offsetof(Vertex, x);
    layout.depth = -1;
    layout.uv = offsetof(Vertex, u);
    layout.color = offsetof(Vertex, color);
    layout.dark = offsetof(Vertex, dark);
    layout.index_bits = 16;
    return layout;
}

}  // namespace

Mesh::Mesh(float scale) { _output.transform = {scale, 0, 0, scale, 0, 0}; }

void Mesh::write(mn_skeleton skeleton, mn_color tint) {
    _output.skeleton = skeleton;
    _output.tint = tint;
    const mn_status status = writeVertices();
    const bool isTooLarge = _output.vertex_count > Batch::MOST_VERTICES;
    const bool hasFailed = status != MN_STATUS_OK || isTooLarge;
    if (hasFailed && !_hasFailed) {
        report(isTooLarge ? "a character has " + std::to_string(_output.vertex_count) +
                                " vertices, and the engine draws at most 65535"
                          : mn_error_message());
    }
    _hasFailed = hasFailed;
    if (hasFailed) {
        _output.stamp = 0;
        _runs.clear();
        _slots.clear();
    } else if (_output.is_new) {
        readRuns();
        _slots.clear();
    }
}

mn_status Mesh::writeVertices() {
    const mn_vertex_layout layout = vertexLayout();
    const mn_status status = mn_skeletons_write(&_output, 1, &layout);
    if (_output.vertex_count <= _vertices.size() && _output.index_count <= _indices.size()) return status;

    _vertices.resize(std::max<size_t>(_vertices.size(), _output.vertex_count));
    _indices.resize(std::max<size_t>(_indices.size(), _output.index_count));
    _output.vertices = _vertices.data();
    _output.vertex_capacity = static_cast<uint32_t>(_vertices.size());
    _output.indices = _indices.data();
    _output.index_capacity = static_cast<uint32_t>(_indices.size());
    _output.stamp = 0;
    return mn_skeletons_write(&_output, 1, &layout);
}

void Mesh::readRuns() {
    _runs.assign(_output.run_count, sized<mn_run>());
    for (uint32_t index = 0; index < _output.run_count; ++index) {
        worked(mn_skeleton_get_run(_output.skeleton, index, &_runs[index]));
    }
}

const std::vector<mn_slot_range> &Mesh::slots() {
    size_t count = 0;
    if (_slots.empty() && !_hasFailed && worked(mn_skeleton_get_slot_ranges(_output.skeleton, nullptr, 0, &count))) {
        _slots.resize(count);
        worked(mn_skeleton_get_slot_ranges(_output.skeleton, _slots.data(), count, nullptr));
    }
    return _slots;
}

void Mesh::draw(const Visit &visit, size_t from, size_t to) const {
    Stage &stage = Stage::get();
    for (const mn_run &run : _runs) {
        size_t first = std::max<size_t>(from, run.first_index);
        const size_t end = std::min<size_t>(to, run.first_index + run.index_count);
        const Page *page = first < end ? stage.textures.find(run.texture) : nullptr;
        while (page && first < end) {
            const size_t count = std::min(end - first, size_t{Batch::MOST_INDICES});
            Piece piece{_vertices.data(), run.first_vertex, run.vertex_count, &_indices[first], count, *page,
                        run.blend};
            if (count < run.index_count) {
                const auto used = std::minmax_element(piece.indices, piece.indices + count);
                piece.firstVertex = *used.first;
                piece.vertexCount = *used.second - *used.first + 1;
            }
            stage.batch.add(visit, piece);
            first += count;
        }
    }
}

}  // namespace detail
}  // namespace marionet
