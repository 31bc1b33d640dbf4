#include "compiler/common/call_graph.hpp"
#include "compiler/cpu/emit/cut_long_code.hpp"
#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/passes.hpp"

namespace weft::compiler::ptx {

using namespace llvm;
using cpu::outline_stretches;

void cut_long_functions(Function& entry) {
  const std::vector<Function*> originals = reachable_definitions(entry);
  for (Function* function : originals)
    outline_stretches(*function);
  for (const auto [number, function] : enumerate(reachable_definitions(entry))) {
    if (is_contained(originals, function))
      continue;
    function->setName(helper_name("stretch", originals.size() + number));
    describe_helper(*function);
  }
}

} // namespace weft::compiler::ptx
