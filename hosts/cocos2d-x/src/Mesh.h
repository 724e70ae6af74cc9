#pragma once

#include <vector>

#include "Batch.h"

namespace marionet {
namespace detail {

// A character's triangles. They are kept from frame to frame, so Marionet writes only what has changed.
class Mesh {
public:
    explicit Mesh(float scale);

    // A failure leaves no triangles, and is logged unless the last write failed too.
    void write(mn_skeleton skeleton, mn_color tint);

    size_t indexCount() const { return _runs.empty() ? 0 : _output.index_count; }
    // In drawing order.
    const std::vector<mn_slot_range> &slots();

    // Queues the triangles between two places in the indices.
    void draw(const Visit &visit, size_t from, size_t to) const;

private:
    mn_status writeVertices();
    void readRuns();

    mn_output _output = sized<mn_output>();
    std::vector<Vertex> _vertices;
    std::vector<uint16_t> _indices;
    std::vector<mn_run> _runs;
    std::vector<mn_slot_range> _slots;
    bool _hasFailed = false;
};

}  // namespace detail
}  // namespace marionet
