#include "compiler/common/call_graph.hpp"

#include "compiler/common/compile_error.hpp"

#include <deque>
#include <fmt/format.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace {

struct Node {
  llvm::Function* function;
  std::vector<Node*> callees = {};
};

} // namespace

template <>
struct llvm::GraphTraits<Node*> {
  using NodeRef = Node*;
  using ChildIteratorType = std::vector<Node*>::iterator;

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM calls it by this name.
  static Node* getEntryNode(Node* node) { return node; }
  static ChildIteratorType child_begin(Node* node) { return node->callees.begin(); }
  static ChildIteratorType child_end(Node* node) { return node->callees.end(); }
};

namespace weft::compiler {

using namespace llvm;

Function* callee_of(const CallBase& call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

Function* helper_of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  Function* const callee = call ? callee_of(*call) : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

std::vector<CallInst*> calls_in(Function& function) {
  std::vector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction))
      calls.push_back(call);
  return calls;
}

// LLVM's CallGraph would load and visit the whole module.
std::vector<CallGroup> call_groups(Function& root) {
  std::deque<Node> nodes{{&root}};
  DenseMap<Function*, Node*> known{{&root, &nodes.front()}};
  for (size_t next = 0; next < nodes.size(); ++next) {
    if (llvm::Error error = nodes[next].function->materialize())
      throw CompileError("error: the module is damaged: " + toString(std::move(error)));
    for (const CallInst* call : calls_in(*nodes[next].function))
      if (Function* callee = callee_of(*call)) {
        Node*& node = known[callee];
        if (!node)
          node = &nodes.emplace_back(callee);
        nodes[next].callees.push_back(node);
      }
  }
  std::vector<CallGroup> groups;
  for (auto group = scc_begin(&nodes.front()); !group.isAtEnd(); ++group)
    groups.push_back({map_to_vector<1>(*group, std::mem_fn(&Node::function)), group.hasCycle()});
  return groups;
}

std::vector<Function*> reachable_functions(Function& root) {
  std::vector<Function*> order;
  for (const CallGroup& group : call_groups(root))
    append_range(order, group.members);
  return order;
}

std::vector<Function*> reachable_definitions(Function& root) {
  std::vector<Function*> order = reachable_functions(root);
  erase_if(order, std::mem_fn(&Function::isDeclaration));
  return order;
}

std::vector<Function*> reachable_helpers(Function& root) {
  std::vector<Function*> order = reachable_definitions(root);
  order.pop_back();
  return order;
}

std::string error_prefix(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc().get();
  if (!location)
    return "error: ";
  return fmt::format("{}:{}:{}: error: ", location->getFilename().str(), location->getLine(),
                     location->getColumn());
}

} // namespace weft::compiler
