// The mock driver's graphs. It takes only kernels in a row, and launches them one by one.
#include "devices/cuda/driver_api.hpp"

#include <atomic>
#include <deque>
#include <vector>

namespace weft::cuda {

/// None for a function that is not simulated.
std::vector<size_t> parameter_sizes(FunctionHandle function);

struct OpaqueNode {
  size_t position = 0;
  KernelNode kernel{};
  std::vector<std::vector<char>> parameters{};

  void set(const KernelNode& given) {
    kernel = given;
    parameters.clear();
    for (const size_t size : parameter_sizes(given.function)) {
      const auto* const bytes = static_cast<const char*>(given.parameters[parameters.size()]);
      parameters.emplace_back(bytes, bytes + size);
    }
  }
};
struct OpaqueGraph {
  std::deque<OpaqueNode> nodes;
};
struct OpaqueGraphExec : OpaqueGraph {};

namespace {
std::atomic<int> graph_launches = 0;
}

#pragma GCC visibility push(default)
extern "C" {

#define WEFT_DECLARE(name, ...) Result name(__VA_ARGS__);
WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)

int mock_graph_launches() {
  return graph_launches;
}

Result cuGraphCreate(GraphHandle* graph, unsigned) {
  *graph = new OpaqueGraph;
  return Result::success;
}
Result cuGraphDestroy(GraphHandle graph) {
  delete graph;
  return Result::success;
}
Result cuGraphAddKernelNode(NodeHandle* node, GraphHandle graph, const NodeHandle* after,
                            size_t count, const KernelNode* kernel) {
  std::deque<OpaqueNode>& nodes = graph->nodes;
  if (nodes.empty() ? count != 0 : count != 1 || *after != &nodes.back())
    return Result::invalid_value;
  *node = &nodes.emplace_back(nodes.size());
  nodes.back().set(*kernel);
  return Result::success;
}
Result cuGraphInstantiateWithFlags(GraphExecHandle* executable, GraphHandle graph, uint64_t) {
  *executable = new OpaqueGraphExec{*graph};
  return Result::success;
}
Result cuGraphExecDestroy(GraphExecHandle executable) {
  delete executable;
  return Result::success;
}
Result cuGraphExecKernelNodeSetParams(GraphExecHandle executable, NodeHandle node,
                                      const KernelNode* kernel) {
  executable->nodes.at(node->position).set(*kernel);
  return Result::success;
}
Result cuGraphLaunch(GraphExecHandle executable, StreamHandle stream) {
  ++graph_launches;
  for (OpaqueNode& node : executable->nodes) {
    std::vector<void*> parameters;
    parameters.reserve(node.parameters.size());
    for (std::vector<char>& bytes : node.parameters)
      parameters.push_back(bytes.data());
    const KernelNode& call = node.kernel;
    if (const Result result = cuLaunchKernel(
            call.function, call.blocks[0], call.blocks[1], call.blocks[2], call.block[0],
            call.block[1], call.block[2], call.shared_bytes, stream, parameters.data(), nullptr);
        result != Result::success)
      return result;
  }
  return Result::success;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace weft::cuda
