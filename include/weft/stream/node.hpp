// A stream is a graph of nodes. Each is either data, or the text of an OpenCL C function from an
// element's index to its value, which calls the functions of other nodes.
#pragma once

#include <weft/types.hpp>
#include <weft/vector.hpp>

#include <optional>

namespace weft::detail {

struct Node;
using NodePointer = std::shared_ptr<Node>;

/// A value from the host. It is a kernel's argument, so that another value needs no new build.
struct Constant {
  std::string type;
  std::string bytes;
};

/// OpenCL C in which `@n` stands for the function of input n, and `$n` for constant n.
struct Code {
  std::string text{};
  std::vector<NodePointer> inputs{};
  std::vector<Constant> constants{};
  std::vector<std::string> declarations{}; ///< Of structs, each after those that it holds

  /// The expression for an element of a node.
  std::string read(const NodePointer& node, const std::string& index) {
    inputs.push_back(node);
    return '@' + std::to_string(inputs.size() - 1) + '(' + index + " ARGUMENTS)";
  }

  template <class T>
  std::string constant(const T& value, const std::string& type = builtin_name<T>()) {
    constants.push_back({type, {reinterpret_cast<const char*>(&value), sizeof value}});
    return '$' + std::to_string(constants.size() - 1);
  }

  /// A length or a position, in the kernel's type for indices.
  std::string size(uint64_t value) { return "(index)" + constant(value); }

  void declare(const std::string& declaration) {
    if (std::find(declarations.begin(), declarations.end(), declaration) == declarations.end())
      declarations.push_back(declaration);
  }
};

struct Node {
  std::string type;
  size_t element_size = 0;
  size_t count = 0;
  std::optional<Device> device{}; ///< Where it is computed; none leaves that to whatever uses it

  Code code{}; ///< Statements that see `i` and return the element, until there is data
  std::vector<Memory> data{}; ///< At most one copy for each device
  /// What inlining it would add to a kernel: a count of the nodes reached, by every path.
  size_t weight = 1;

  /// The copy on a device, which is made through the host if need be.
  Memory data_on(const Device& wanted) {
    for (const Memory& copy : data)
      if (copy.device() == wanted)
        return copy;
    std::vector<char> bytes(count * element_size);
    data.front().read_bytes(bytes.data(), 0, bytes.size()).wait();
    return data.emplace_back(wanted, count, element_size, Access::read_write, bytes.data());
  }
};

/// The device of the first node that has one.
inline std::optional<Device> device_of(const std::vector<NodePointer>& nodes) {
  for (const NodePointer& node : nodes)
    if (node->device)
      return node->device;
  return std::nullopt;
}

} // namespace weft::detail
