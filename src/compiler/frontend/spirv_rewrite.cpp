#include "compiler/frontend/spirv_rewrite.hpp"

#include "compiler/common/compile_error.hpp"

#include <llvm/ADT/ArrayRef.h>

#include <cstring>
#include <vector>

namespace weft::compiler {

namespace {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

constexpr uint32_t magic = 0x07230203;
constexpr size_t bound_word = 3;
constexpr size_t header_words = 5;
constexpr uint32_t spec_id_decoration = 1;
constexpr uint32_t volatile_access = 1;
constexpr size_t max_words = size_t{64} << 20;

enum class Op : uint16_t {
  type_void = 19,
  type_int = 21,
  type_array = 28,
  type_struct = 30,
  type_pointer = 32,
  constant = 43,
  spec_true = 48,
  spec_false = 49,
  spec_constant = 50,
  function = 54,
  load = 61,
  store = 62,
  copy_memory = 63,
  copy_memory_sized = 64,
  pointer_access_chain = 67,
  decorate = 71,
  composite_construct = 80,
  composite_extract = 81,
  signed_convert = 114,
  pointer_to_integer = 117,
  subtract = 130,
  signed_divide = 135,
  equal = 170,
  not_equal = 171,
  copy_logical = 400,
  pointers_equal = 401,
  pointers_not_equal = 402,
  pointer_difference = 403,
  decorate_string = 5632,
  member_decorate_string = 5633,
};

struct Instruction {
  Op op;
  Words operands;
};

[[noreturn]] void malformed(const std::string& fault) {
  throw CompileError("error: the SPIR-V module is malformed: " + fault);
}

class Rewriter {
public:
  Rewriter(llvm::ArrayRef<uint32_t> header, const std::map<uint32_t, Bytes>& constants)
      : output_(header.begin(), header.end()), constants_(constants) {}

  /// Throws std::out_of_range if an operand or a definition is missing.
  void take(Instruction instruction) {
    note(instruction);
    const Words& operands = instruction.operands;
    switch (instruction.op) {
    case Op::decorate_string:
    case Op::member_decorate_string:
      return;
    case Op::copy_logical:
      return copy_logical(operands.at(0), operands.at(1), operands.at(2));
    case Op::pointers_equal:
    case Op::pointers_not_equal:
      return emit(
          {instruction.op == Op::pointers_equal ? Op::equal : Op::not_equal,
           {operands.at(0), operands.at(1), address(operands.at(2)), address(operands.at(3))}});
    case Op::pointer_difference:
      return subtract_pointers(operands.at(0), operands.at(1), operands.at(2), operands.at(3));
    case Op::copy_memory:
      merge_memory_operands(instruction.operands, 2);
      return load_and_store(operands);
    case Op::copy_memory_sized:
      merge_memory_operands(instruction.operands, 3);
      break;
    case Op::spec_true:
    case Op::spec_false:
    case Op::spec_constant:
      specialise(instruction);
      break;
    case Op::function:
      declare_one();
      break;
    default:
      break;
    }
    emit(instruction);
  }

  const Words& output() const { return output_; }

private:
  void note(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (operands.size() >= 2 && types_.contains(operands[0]))
      type_of_.try_emplace(operands[1], operands[0]);
    if (op >= Op::type_void && op <= Op::type_pointer)
      types_.try_emplace(operands.at(0), instruction);
    if (op == Op::type_int && operands.at(1) == 64)
      long_type_ = operands[0];
    if (op == Op::constant)
      literals_[operands.at(1)] = operands.at(2);
    if (op == Op::decorate && operands.at(1) == spec_id_decoration &&
        constants_.contains(operands.at(2)))
      new_defaults_[operands[0]] = &constants_.at(operands[2]);
  }

  Id fresh() { return output_[bound_word]++; }

  void emit(const Instruction& instruction) {
    if (output_.size() > max_words || instruction.operands.size() >= UINT16_MAX)
      malformed("an OpCopyLogical is too large");
    output_.push_back((instruction.operands.size() + 1) << 16 |
                      static_cast<uint32_t>(instruction.op));
    output_.insert(output_.end(), instruction.operands.begin(), instruction.operands.end());
  }

  Id compute(Op op, Id type, Words arguments) {
    const Id result = fresh();
    arguments.insert(arguments.begin(), {type, result});
    emit({op, arguments});
    return result;
  }

  /// Types and constants must come before the first function.
  void declare_one() {
    if (one_ != 0)
      return;
    if (long_type_ == 0)
      emit({Op::type_int, {long_type_ = fresh(), 64, 0}});
    one_ = compute(Op::constant, long_type_, {1, 0});
  }

  Id address(Id pointer) { return compute(Op::pointer_to_integer, long_type_, {pointer}); }

  void subtract_pointers(Id type, Id result, Id first, Id second) {
    const auto bytes_to = [&](Id pointer) {
      return compute(Op::subtract, long_type_, {address(pointer), address(second)});
    };
    const Id next = compute(Op::pointer_access_chain, type_of_.at(second), {second, one_});
    const Id count = type == long_type_ ? result : fresh();
    emit({Op::signed_divide, {long_type_, count, bytes_to(first), bytes_to(next)}});
    if (count != result)
      emit({Op::signed_convert, {type, result, count}});
  }

  Words member_types(Id type) const {
    const auto& [op, operands] = types_.at(type);
    if (op == Op::type_struct)
      return {operands.begin() + 1, operands.end()};
    if (op != Op::type_array)
      malformed("the types of an OpCopyLogical do not match");
    Words elements(std::min<uint32_t>(literals_.at(operands.at(2)), UINT16_MAX), operands.at(1));
    return elements;
  }

  void copy_logical(Id type, Id result, Id source, unsigned depth = 0) {
    constexpr unsigned max_depth = 255;
    if (depth > max_depth)
      malformed("types are nested too deeply");
    const Words from = member_types(type_of_.at(source));
    Instruction construct{Op::composite_construct, {type, result}};
    for (const Id to : member_types(type)) {
      const uint32_t index = construct.operands.size() - 2;
      const Id member = compute(Op::composite_extract, from.at(index), {source, index});
      construct.operands.push_back(to == from[index] ? member : fresh());
      if (to != from[index]) {
        type_of_[member] = from[index];
        copy_logical(to, construct.operands.back(), member, depth + 1);
      }
    }
    emit(construct);
  }

  /// The operands of OpCopyMemory: the target, then those of a load.
  void load_and_store(Words operands) {
    const Id pointee = types_.at(type_of_.at(operands.at(1))).operands.at(2);
    operands[1] = compute(Op::load, pointee, {operands.begin() + 1, operands.end()});
    emit({Op::store, operands});
  }

  /// A copy may have one set of memory operands for the target and another for the source.
  static void merge_memory_operands(Words& operands, size_t first) {
    constexpr uint32_t aligned_access = 2;
    if (operands.size() <= first)
      return;
    const size_t second = first + ((operands[first] & aligned_access) != 0 ? 2 : 1);
    if (operands.size() <= second)
      return;
    operands[first] = (operands[first] | operands[second]) & volatile_access;
    operands.resize(first + 1);
  }

  void specialise(Instruction& instruction) const {
    const auto found = new_defaults_.find(instruction.operands.at(1));
    if (found == new_defaults_.end())
      return;
    Bytes value = *found->second;
    if (instruction.op == Op::spec_constant) {
      value.resize((instruction.operands.size() - 2) * sizeof(uint32_t));
      std::memcpy(instruction.operands.data() + 2, value.data(), value.size());
    } else {
      instruction.op =
          value.find_first_not_of('\0') == Bytes::npos ? Op::spec_false : Op::spec_true;
    }
  }

  Words output_;
  const std::map<uint32_t, Bytes>& constants_;
  std::map<Id, const Bytes*> new_defaults_;
  std::map<Id, Instruction> types_;
  std::map<Id, Id> type_of_;
  std::map<Id, uint32_t> literals_;
  Id long_type_ = 0;
  Id one_ = 0;
};

} // namespace

Bytes rewrite_spirv(const Bytes& spirv, const std::map<uint32_t, Bytes>& constants) {
  Words words(spirv.size() / sizeof(uint32_t));
  if (spirv.size() % sizeof(uint32_t) != 0 || words.size() < header_words)
    malformed("it is truncated");
  std::memcpy(words.data(), spirv.data(), spirv.size());
  if (words[0] != magic)
    malformed("it does not begin with the magic number");

  Rewriter rewriter(llvm::ArrayRef(words).take_front(header_words), constants);
  for (llvm::ArrayRef rest = llvm::ArrayRef(words).drop_front(header_words); !rest.empty();) {
    const size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size())
      malformed("an instruction has a wrong length");
    try {
      rewriter.take({static_cast<Op>(rest[0]), rest.slice(1, length - 1).vec()});
    } catch (const std::out_of_range&) {
      malformed("an instruction lacks an operand or its definition");
    }
    rest = rest.drop_front(length);
  }
  const Words& output = rewriter.output();
  return {reinterpret_cast<const char*>(output.data()), output.size() * sizeof(uint32_t)};
}

} // namespace weft::compiler
