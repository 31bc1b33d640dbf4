#include "runtime/code/variant_source.hpp"

#include "runtime/code/background.hpp"
#include "runtime/code/build/build_cache.hpp"
#include "runtime/code/build/builder.hpp"
#include "runtime/core/require.hpp"
#include <CL/cl.h>

namespace weft {
namespace {

class VariantSource final : public CodeSource {
public:
  VariantSource(CodeRequest request, std::shared_ptr<const ProgramBinary> binary)
      : request_(std::move(request)), binary_(std::move(binary)) {}

  KernelCode compile(const FormRequest& form) const override {
    CodeRequest request = request_;
    request.form = form;
    KernelCode code = generate_code(request, binary_->module);
    require(code.success, CL_OUT_OF_RESOURCES, "form {} of kernel '{}' could not be made:\n{}",
            form.number, request.kernel, code.log);
    return code;
  }

  KernelCode compile(const ScreenRequest& screen) const override {
    CodeRequest request = request_;
    request.screen = screen;
    KernelCode code = generate_code(request, binary_->module);
    require(code.success, CL_OUT_OF_RESOURCES, "its screen could not be made:\n{}", code.log);
    return code;
  }

  std::shared_ptr<void> in_background(std::function<void()> work) const override {
    return BackgroundJob::start(std::move(work), BackgroundJob::Cores::spare);
  }

  std::optional<Bytes> recall(std::string_view topic) const override {
    return find_note(request_key(request_), topic);
  }

  void remember(std::string_view topic, std::string_view note) const override {
    store_note(request_key(request_), topic, note);
  }

private:
  CodeRequest request_;
  std::shared_ptr<const ProgramBinary> binary_;
};

} // namespace

std::shared_ptr<const CodeSource> variant_source(CodeRequest request,
                                                 std::shared_ptr<const ProgramBinary> binary) {
  return std::make_shared<VariantSource>(std::move(request), std::move(binary));
}

} // namespace weft
