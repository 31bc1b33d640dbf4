#include "compiler/frontend/host_calls.hpp"

#include "artifact/program_info.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/host_library.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/target/architecture.hpp"

#include <fmt/ranges.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Larger values are passed in memory, unless they are homogeneous.
constexpr uint64_t register_bytes = 16;

/// The dynamic linker would prefer a function of the same name in the application or in libc. So
/// this searches only the libraries that were linked.
constexpr const char* lookup_source = R"(
int dladdr(void*, void**), dlclose(void*);
void *dlopen(const char*, int), *dlsym(void*, const char*);
static void* linked(void* _Atomic* known, const char* name, void* otherwise) {
  if (!*known) {
    void* info[4];
    void* self = dladdr(known, info) ? dlopen(info[0], 5 /* RTLD_LAZY | RTLD_NOLOAD */) : 0;
    void* found = self ? dlsym(self, name) : 0;
    *known = found ? found : otherwise;
    if (self)
      dlclose(self);
  }
  return *known;
}
)";

/// An argument or the result.
struct Slot {
  Type* type;
  Align alignment;
  bool is_signed;
  uint64_t offset = 0;
};

bool contains(const Type* type, function_ref<bool(const Type*)> test) {
  return test(type) || any_of(type->subtypes(), [&](Type* part) { return contains(part, test); });
}

/// Gathers the numbers, pointers and vectors in a type. False once they are too many for a
/// homogeneous one.
bool gather_members(Type* type, SmallVectorImpl<Type*>& members) {
  if (type->isStructTy())
    return all_of(type->subtypes(), [&](Type* part) { return gather_members(part, members); });
  if (type->isArrayTy())
    return all_of(seq(type->getArrayNumElements()),
                  [&](uint64_t) { return gather_members(type->getArrayElementType(), members); });
  members.push_back(type);
  return members.size() <= cpu_architecture.most_homogeneous_members;
}

class Call {
public:
  explicit Call(Function& function) : function_(function), layout_(function.getDataLayout()) {
    if (function.isVarArg())
      refuse("it takes a variable number of arguments");
    if (function.hasFnAttribute(handle_attribute))
      refuse("an image, a sampler or an event cannot be passed to C");
    for (const Argument& parameter : function.args()) {
      Type* const in_memory = parameter.getPointeeInMemoryValueType();
      const Slot slot = place(in_memory ? in_memory : parameter.getType(),
                              in_memory ? parameter.getParamAlign().valueOrOne() : Align(),
                              parameter.hasSExtAttr());
      slots_.push_back(slot);
      if (parameter.hasStructRetAttr())
        result_ = slot;
    }
    if (!function.getReturnType()->isVoidTy())
      result_ = place(function.getReturnType(), Align(), function.hasRetAttribute(Attribute::SExt));
  }

  /// A block that declares the function, and calls it with what lies at `frame`.
  std::string c_block(size_t index, bool is_shared) {
    std::vector<std::string> types, values;
    const auto in_frame = [](const std::string& type, const Slot& slot) {
      return fmt::format("*({}*)(frame + {})", type, slot.offset);
    };
    for (auto [parameter, slot] : zip(function_.args(), slots_))
      if (!parameter.hasStructRetAttr())
        values.push_back(in_frame(types.emplace_back(c_type(slot)), slot));
    if (types.empty())
      types.emplace_back("void");
    const std::string result = result_ ? c_type(*result_) : "void";
    std::string name;
    for (const char letter : function_.getName())
      name += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    const std::string callee =
        is_shared ? fmt::format("((__typeof__(&f{0}))linked(&known, \"{1}\", f{0}))", index, name)
                  : fmt::format("f{}", index);
    return fmt::format(
        "{{ {} static void* _Atomic known; extern {} f{}({}) __asm__(\"{}\"); {} {}({}); }}",
        definitions_, result, index, fmt::join(types, ", "), name,
        result_ ? in_frame(result, *result_) + " =" : "", callee, fmt::join(values, ", "));
  }

  void define(GlobalVariable& entry, size_t index) {
    IRBuilder<> builder(BasicBlock::Create(function_.getContext(), "", &function_));
    function_.setLinkage(GlobalValue::InternalLinkage);
    function_.setSubprogram(nullptr);
    function_.removeFnAttr(Attribute::Memory);
    AllocaInst* const frame = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size_));
    frame->setAlignment(alignment_);
    const auto in_frame = [&](const Slot& slot) {
      return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), frame, slot.offset);
    };
    for (auto [parameter, slot] : zip(function_.args(), slots_)) {
      if (parameter.hasByValAttr())
        builder.CreateMemCpy(in_frame(slot), slot.alignment, &parameter, parameter.getParamAlign(),
                             size_of(slot.type));
      else if (slot.type->isIntegerTy(1))
        builder.CreateStore(builder.CreateZExt(&parameter, builder.getInt8Ty()), in_frame(slot));
      else if (!parameter.hasStructRetAttr())
        builder.CreateStore(&parameter, in_frame(slot));
    }
    builder
        .CreateCall(
            FunctionType::get(builder.getVoidTy(), {builder.getInt32Ty(), frame->getType()}, false),
            builder.CreateLoad(builder.getPtrTy(), &entry), {builder.getInt32(index), frame})
        ->addFnAttr(Attribute::get(function_.getContext(), host_call_attribute));

    if (function_.hasStructRetAttr())
      builder.CreateMemCpy(function_.getArg(0), Align(), in_frame(*result_), result_->alignment,
                           size_of(result_->type));
    if (function_.getReturnType()->isVoidTy())
      builder.CreateRetVoid();
    else if (result_->type->isIntegerTy(1))
      builder.CreateRet(
          builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), in_frame(*result_))));
    else
      builder.CreateRet(builder.CreateLoad(result_->type, in_frame(*result_)));
  }

private:
  [[noreturn]] void refuse(std::string_view reason) const {
    const auto* use =
        function_.use_empty() ? nullptr : dyn_cast<Instruction>(function_.user_back());
    throw CompileError(fmt::format("{}cannot call '{}': {}", use ? error_prefix(*use) : "error: ",
                                   demangle(function_.getName()), reason));
  }

  uint64_t size_of(Type* type) const { return layout_.getTypeAllocSize(type); }

  bool is_homogeneous(Type* type) const {
    SmallVector<Type*> members;
    return gather_members(type, members) && all_of(members, [&](Type* member) {
             // Vectors of one size count as one kind.
             return member->isVectorTy()
                        ? members[0]->isVectorTy() && size_of(member) == size_of(members[0]) &&
                              is_contained({register_bytes / 2, register_bytes}, size_of(member))
                        : member->isFloatingPointTy() && member == members[0];
           });
  }

  bool may_take_registers(Type* type) const {
    return size_of(type) <= register_bytes || is_homogeneous(type);
  }

  Slot place(Type* type, Align alignment, bool is_signed) {
    const Align natural = layout_.getABITypeAlign(type);
    // Which registers such a value takes depends on what IR does not show: the members of a union,
    // which bytes are padding, and whether the callee was compiled for AVX.
    const auto is_union = [](const Type* part) {
      return part->isStructTy() && !cast<StructType>(part)->isLiteral() &&
             part->getStructName().starts_with("union.");
    };
    const auto is_wide = [&](const Type* part) {
      return part->isVectorTy() && size_of(const_cast<Type*>(part)) > register_bytes &&
             size_of(const_cast<Type*>(part)) == size_of(type);
    };
    if (may_take_registers(type) && (contains(type, is_union) || alignment > natural))
      refuse(
          "a union or an over-aligned struct that fits in registers can only be passed by pointer");
    if (contains(type, is_wide))
      refuse("a vector of more than 16 bytes can only be passed by pointer");

    alignment = std::max(alignment, natural);
    alignment_ = std::max(alignment_, alignment);
    const uint64_t offset = alignTo(size_, alignment);
    size_ = offset + size_of(type);
    return {type, alignment, is_signed, offset};
  }

  std::string c_type(const Slot& slot) {
    if (!may_take_registers(slot.type))
      return name_for(fmt::format("struct {{ _Alignas({}) char bytes[{}]; }}",
                                  slot.alignment.value(), size_of(slot.type)));
    return c_type(slot.type, slot.is_signed);
  }

  std::string c_type(Type* type, bool is_signed = false) {
    if (type->isPointerTy())
      return "void*";
    if (type->isFloatingPointTy())
      return type->isHalfTy() ? "_Float16" : type->isFloatTy() ? "float" : "double";
    if (type->isIntegerTy(1))
      return "_Bool";
    if (type->isIntegerTy(128))
      return "__int128";
    if (type->isIntegerTy())
      return fmt::format("__{}INT{}_TYPE__", is_signed ? "" : "U", type->getIntegerBitWidth());
    if (type->isVectorTy())
      return name_for(c_type(type->getScalarType()),
                      fmt::format("__attribute__((vector_size({})))", size_of(type)));
    if (type->isArrayTy())
      return name_for(c_type(type->getArrayElementType()),
                      fmt::format("[{}]", type->getArrayNumElements()));
    std::string members;
    for (auto [index, member] : enumerate(type->subtypes()))
      members += fmt::format("{} m{}; ", c_type(member), index);
    return name_for(fmt::format("struct {} {{ {}}}",
                                cast<StructType>(type)->isPacked() ? "__attribute__((packed))" : "",
                                members));
  }

  std::string name_for(const std::string& type, const std::string& suffix = "") {
    const std::string name = fmt::format("t{}", definitions_.size());
    definitions_ += fmt::format("typedef {} {} {}; ", type, name, suffix);
    return name;
  }

  Function& function_;
  const DataLayout& layout_;
  SmallVector<Slot> slots_; ///< For each parameter
  std::optional<Slot> result_;
  uint64_t size_ = 0;
  Align alignment_;
  std::string definitions_;
};

} // namespace

std::string route_through_host_entry(ArrayRef<Function*> declarations,
                                     const StringSet<>& in_objects) {
  Module& module = *declarations.front()->getParent();
  PointerType* const pointer = PointerType::get(module.getContext(), private_space);
  auto* const entry = new GlobalVariable(module, pointer, false, GlobalValue::ExternalLinkage,
                                         ConstantPointerNull::get(pointer), host_entry_variable,
                                         nullptr, GlobalValue::NotThreadLocal, global_space);
  std::string cases;
  for (auto [index, declaration] : enumerate(declarations)) {
    Call call(*declaration);
    cases += fmt::format("case {}: {} break;\n", index,
                         call.c_block(index, !in_objects.contains(declaration->getName())));
    call.define(*entry, index);
  }
  return fmt::format("{}void {}(int index, char* frame) {{ switch (index) {{\n{}}} }}\n",
                     lookup_source, HostLibrary::entry, cases);
}

} // namespace weft::compiler
