// From a graph of nodes to a kernel, and its launch.
#pragma once

#include <weft/stream/node.hpp>

#include <cstdlib>
#include <cstring>

namespace weft::detail {

/// A kernel whose body sees its work-item's number as `i`, and its outputs as out0, out1...
class Program {
public:
  /// `reach` is the largest index that the body itself computes. With a `group_size`, only whole
  /// groups of that size run, so the body may have barriers.
  Program(const Code& body, const std::vector<std::string>& output_types, size_t reach,
          size_t group_size = 0)
      : reach_(reach) {
    const std::string statements = expand(body);
    std::string outputs;
    for (size_t index = 0; index < output_types.size(); ++index)
      outputs += ", global " + output_types[index] + "* out" + std::to_string(index);
    // This runs for every launch, so the text is put together without copies.
    source_.reserve(512 + parameters_.size() + functions_.size() + statements.size());
    const auto add = [&](const auto&... parts) { (source_.append(parts), ...); };
    // Narrow indices are much faster. The limit leaves room for a range that is rounded up.
    add("#define index ", reach_ < (1U << 30) ? "int" : "long", "\n#define PARAMETERS ",
        parameters_, "\n#define ARGUMENTS ", arguments_, "\n", declarations_, functions_);
    if (group_size)
      add("__attribute__((reqd_work_group_size(", std::to_string(group_size), ", 1, 1)))\n");
    add("kernel void stream(ulong items", outputs, " PARAMETERS) {\n");
    if (!group_size)
      add("  const index i = get_global_id(0);\n  if (i >= (index)items)\n    return;\n");
    add(statements, "}\n");
    if (std::strstr(source_.c_str(), "atom_cmpxchg"))
      source_.insert(0, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
    uses_doubles_ = std::strstr(source_.c_str(), " double") != nullptr;
    if (uses_doubles_)
      source_.insert(0, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  }

  const std::string& source() const { return source_; }

  /// Puts all that the kernel reads on the device. After that, run() touches no node.
  void prepare(const Device& device) {
    if (uses_doubles_ && !device.has_doubles())
      throw Error(CL_INVALID_VALUE, "the stream uses doubles, which " + device.name() + " lacks");
    const Handle<cl_program> program = device.build(source_, "-w");
    kernel_ = create("clCreateKernel", clReleaseKernel, clCreateKernel, program.get(), "stream");
    queue_ = device.queue();
    for (Binding& binding : bindings_)
      if (binding.node) {
        const cl_mem raw = binding.node->data_on(device).raw();
        binding.bytes.assign(reinterpret_cast<const char*>(&raw), sizeof(cl_mem));
      }
  }

  /// Runs the work-items from `first` up to `end`. A `local` size of 0 leaves the choice open.
  void run(const std::vector<Memory>& outputs, size_t first, size_t end, size_t local = 0) const {
    if (first == end)
      return;
    cl_uint index = 0;
    const auto set = [&](size_t size, const void* value) {
      check(clSetKernelArg(kernel_.get(), index++, size, value), "clSetKernelArg");
    };
    const cl_ulong items = end;
    set(sizeof items, &items);
    for (const Memory& output : outputs) {
      const cl_mem raw = output.raw();
      set(sizeof(cl_mem), &raw);
    }
    for (const Binding& binding : bindings_)
      set(binding.bytes.size(), binding.bytes.data());
    // A range with small factors lets the platform choose a good local size.
    const size_t step = local ? local : 256, global = (end - first + step - 1) / step * step;
    check(clEnqueueNDRangeKernel(queue_, kernel_.get(), 1, &first, &global,
                                 local ? &local : nullptr, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel of a stream");
  }

private:
  /// Every device takes 1024 bytes of arguments. Constants past this many go into the source.
  static constexpr size_t constant_bytes = 384;

  struct Binding {
    NodePointer node;
    std::string bytes;
  };

  std::string bind(const std::string& type, Binding binding) {
    const std::string name = 'a' + std::to_string(bindings_.size());
    parameters_.append(", ").append(type).append(" ").append(name);
    arguments_.append(", ").append(name);
    bindings_.push_back(std::move(binding));
    return name;
  }

  std::string name_of(const Constant& constant) {
    bound_bytes_ += std::max<size_t>(8, constant.bytes.size());
    if (bound_bytes_ <= constant_bytes)
      return bind(constant.type, {nullptr, constant.bytes});
    std::string bytes;
    for (const unsigned char byte : constant.bytes)
      bytes += (bytes.empty() ? "" : ", ") + std::to_string(byte);
    return "((union { uchar bytes[" + std::to_string(constant.bytes.size()) + "]; " +
           constant.type + " value; }){{" + bytes + "}}).value";
  }

  std::string name_of(const NodePointer& node) {
    if (const auto known = names_.find(node.get()); known != names_.end())
      return known->second;
    reach_ = std::max(reach_, node->count);
    std::string body = expand(node->code);
    if (!node->data.empty())
      body = "  return " + bind("global const " + node->type + '*', {node, {}}) + "[i];\n";
    const std::string name = 's' + std::to_string(names_.size());
    functions_ += "static " + node->type + ' ' + name + "(index i PARAMETERS) {\n" + body + "}\n";
    return names_[node.get()] = name;
  }

  std::string expand(const Code& code) {
    for (const std::string& declaration : code.declarations)
      if (declarations_.find(declaration) == std::string::npos)
        declarations_ += declaration;
    std::vector<std::string> inputs(code.inputs.size()), constants(code.constants.size());
    std::string text;
    text.reserve(code.text.size() + 16 * constants.size());
    const char* at = code.text.c_str();
    while (const char* const mark = std::strpbrk(at, "@$")) {
      text.append(at, mark);
      const char letter = *mark;
      char* end = nullptr;
      const size_t number = std::strtoul(mark + 1, &end, 10);
      at = end;
      std::string& name = (letter == '@' ? inputs : constants)[number];
      if (name.empty())
        name = letter == '@' ? name_of(code.inputs[number]) : name_of(code.constants[number]);
      text += name;
    }
    return text.append(at);
  }

  size_t reach_;
  std::map<const Node*, std::string> names_;
  std::vector<Binding> bindings_;
  size_t bound_bytes_ = 0;
  std::string declarations_;
  std::string functions_;
  std::string parameters_;
  std::string arguments_;
  std::string source_;
  bool uses_doubles_ = false;

  cl_command_queue queue_ = nullptr;
  Handle<cl_kernel> kernel_;
};

/// The kernel that writes the elements of nodes of one length.
inline Program program_for(const std::vector<NodePointer>& nodes) {
  Code body;
  std::vector<std::string> types;
  std::string stores;
  // All the reads come first, so that the compiler sees what the nodes have in common.
  for (const NodePointer& node : nodes) {
    const std::string name = "result" + std::to_string(types.size());
    body.text += "  const " + node->type + ' ' + name + " = " + body.read(node, "i") + ";\n";
    stores += "  out" + std::to_string(types.size()) + "[i] = " + name + ";\n";
    types.push_back(node->type);
  }
  body.text += stores;
  return {body, types, 0};
}

inline void give_data(Node& node, const Memory& memory) {
  node.data = {memory};
  node.device = memory.device();
  node.code = {.declarations = std::move(node.code.declarations)};
  node.weight = 1;
}

/// Gives data to nodes of one length, with one kernel.
inline void evaluate(std::vector<NodePointer> nodes) {
  std::erase_if(nodes, [](const NodePointer& node) { return !node->data.empty(); });
  if (nodes.empty())
    return;
  const Device device = nodes[0]->device ? *nodes[0]->device : Device();
  std::vector<Memory> outputs;
  outputs.reserve(nodes.size());
  for (const NodePointer& node : nodes)
    outputs.emplace_back(device, node->count, node->element_size, Access::read_write);
  if (nodes[0]->count > 0) {
    Program program = program_for(nodes);
    program.prepare(device);
    program.run(outputs, 0, nodes[0]->count);
  }
  for (size_t index = 0; index < nodes.size(); ++index)
    give_data(*nodes[index], outputs[index]);
}

/// Evaluates inputs, the heaviest first, until the code is light enough for one kernel. Without
/// that, a loop on the host would build one ever longer kernel. Returns the weight that is left.
inline size_t lighten(const Code& code) {
  constexpr size_t heaviest = 48;
  for (;;) {
    size_t weight = 1;
    NodePointer worst;
    for (const NodePointer& input : code.inputs) {
      weight += input->weight;
      if (input->weight > (worst ? worst->weight : 1))
        worst = input;
    }
    if (weight <= heaviest || !worst)
      return weight;
    evaluate({worst});
  }
}

} // namespace weft::detail
