#include "devices/cuda/graphs.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::cuda {
namespace {

/// Launching a graph costs as much as a few kernels, and making one as much as a few of its runs.
constexpr size_t fewest_launches = 4;
constexpr uint64_t sightings_for_graph = 3;
/// When there are more, all are forgotten.
constexpr size_t most_shapes = 128;

const LoadedKernel& kernel_of(const Launch& launch) {
  return static_cast<const LoadedKernel&>(*launch.executable);
}

KernelNode node_for(const KernelCall& call) {
  KernelNode node{.function = call.function,
                  .shared_bytes = static_cast<unsigned>(call.shared_bytes),
                  .parameters = call.parameters};
  std::ranges::copy(call.blocks, node.blocks.begin());
  std::ranges::copy(call.block, node.block.begin());
  return node;
}

} // namespace

Graph::Graph(std::span<const Launch> launches, Choices choices)
    : graph_(nullptr, driver().cuGraphDestroy), executable_(nullptr, driver().cuGraphExecDestroy) {
  GraphHandle graph = nullptr;
  check(driver().cuGraphCreate(&graph, 0), "make a graph");
  graph_.reset(graph);
  for (const Launch& launch : launches) {
    const Form* const form = choices[members_.size()].form;
    members_.push_back({nodes_.size(), form, {launch.arguments.begin(), launch.arguments.end()}});
    kernel_of(launch).for_each_call(launch, form, [&](const KernelCall& call) {
      const KernelNode node = node_for(call);
      const NodeHandle* const before = nodes_.empty() ? nullptr : &nodes_.back();
      NodeHandle added = nullptr;
      check(driver().cuGraphAddKernelNode(&added, graph, before, before ? 1 : 0, &node),
            "make a graph");
      nodes_.push_back(added);
    });
  }
  GraphExecHandle executable = nullptr;
  check(driver().cuGraphInstantiateWithFlags(&executable, graph, 0), "make a graph");
  executable_.reset(executable);
}

void Graph::enqueue(std::span<const Launch> launches, StreamHandle stream) {
  for (size_t index = 0; index < launches.size(); ++index) {
    const Launch& launch = launches[index];
    Member& member = members_[index];
    if (std::ranges::equal(launch.arguments, member.arguments))
      continue;
    // Runs that are already in the stream keep their arguments.
    member.arguments.clear();
    kernel_of(launch).for_each_call(
        launch, member.form, [&, next = member.first_node](const KernelCall& call) mutable {
          const KernelNode node = node_for(call);
          check(driver().cuGraphExecKernelNodeSetParams(executable_.get(), nodes_[next++], &node),
                "update a graph");
        });
    member.arguments.assign(launch.arguments.begin(), launch.arguments.end());
  }
  check(driver().cuGraphLaunch(executable_.get(), stream), "launch a graph");
}

void Graphs::enqueue(std::span<const Launch> launches, Choices choices, StreamHandle stream) {
  if (Graph* const graph = find(launches, choices, stream))
    return graph->enqueue(launches, stream);
  for (size_t index = 0; index < launches.size(); ++index)
    kernel_of(launches[index]).enqueue(launches[index], choices[index], stream);
}

Graph* Graphs::find(std::span<const Launch> launches, Choices choices, StreamHandle stream) {
  if (launches.size() < fewest_launches ||
      std::ranges::any_of(choices, &LoadedKernel::Choice::timed_for))
    return nullptr;
  const auto add = [&](const auto& value) {
    key_.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  key_.clear();
  // Two runs of one graph never overlap, which would tie two streams together.
  add(reinterpret_cast<Address>(stream));
  for (const Launch& launch : launches) {
    add(launch.executable->serial);
    add(launch.range);
    add(launch.dynamic_local_memory);
  }
  for (const LoadedKernel::Choice& choice : choices)
    add(choice.form ? choice.form->serial : 0);
  if (shapes_.size() >= most_shapes)
    shapes_.clear();
  Shape& shape = shapes_[key_];
  try {
    if (++shape.sightings == sightings_for_graph)
      shape.graph = std::make_unique<Graph>(launches, choices);
  } catch (const Error& error) {
    log(error.what());
  }
  return shape.graph.get();
}

} // namespace weft::cuda
