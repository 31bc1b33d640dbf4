#pragma once

#include "devices/cuda/loaded_kernel.hpp"

#include <unordered_map>

namespace weft::cuda {

/// For each launch of a sequence.
using Choices = std::span<const LoadedKernel::Choice>;

/// A CUDA graph of launches in a row.
class Graph {
public:
  /// Throws Error.
  Graph(std::span<const Launch> launches, Choices choices);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// The launches differ from the first ones in their arguments at most. Throws Error.
  void enqueue(std::span<const Launch> launches, StreamHandle stream);

private:
  /// A launch may take several nodes.
  struct Member {
    size_t first_node;
    const Form* form;
    std::vector<std::byte> arguments;
  };

  std::unique_ptr<OpaqueGraph, Result (*)(GraphHandle)> graph_;
  std::unique_ptr<OpaqueGraphExec, Result (*)(GraphExecHandle)> executable_;
  std::vector<NodeHandle> nodes_;
  std::vector<Member> members_;
};

/// Enqueues sequences, and makes a graph of each whose kernels and ranges keep coming. Its owner
/// takes care of locking, and makes the card's context current.
class Graphs {
public:
  void enqueue(std::span<const Launch> launches, Choices choices, StreamHandle stream);

private:
  struct Shape {
    uint64_t sightings = 0;
    std::unique_ptr<Graph> graph;
  };

  /// Null if the launches should be made one by one.
  Graph* find(std::span<const Launch> launches, Choices choices, StreamHandle stream);

  std::string key_;
  std::unordered_map<std::string, Shape> shapes_;
};

} // namespace weft::cuda
