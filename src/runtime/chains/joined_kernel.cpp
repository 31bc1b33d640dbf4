#include "runtime/chains/joined_kernel.hpp"

#include "runtime/code/build/builder.hpp"
#include "runtime/core/require.hpp"
#include "support/log.hpp"

namespace weft::chains {

JoinedKernel::JoinedKernel(DeviceHandle& device, JoinOrder order)
    : work_(std::make_shared<Work>(&device, std::move(order))) {}

void JoinedKernel::Work::run() try {
  JoinRequest request = order.request;
  std::ranges::transform(std::exchange(order.programs, {}), request.modules.begin(),
                         [](const auto& program) { return program->module; });
  const KernelCode code = generate_joined_code(std::move(request));
  require(code.success, CL_OUT_OF_RESOURCES, "{}", code.log.substr(0, code.log.find('\n')));
  executable = device->device().load(order.request.kernel, code);
} catch (...) {
  failure = current_error().what();
  log(fmt::format("kernel {} could not be made: {}", order.request.kernel.name, failure));
}

std::string JoinedKernel::obstacle() const {
  if (is_settled())
    return "could not be joined with those after it: " + work_->failure;
  return job_ ? "and those after it were still being joined"
              : "and those after it had not yet run enough to be joined";
}

void JoinedKernel::start() {
  job_ = BackgroundJob::start([work = work_] { work->run(); });
}

bool JoinedKernel::miss(uint64_t saving_ns, uint64_t price_ns) {
  missed_ns_ += saving_ns;
  // However long it is, a run that has come only once may never come again.
  if (job_ || ++misses_ < 2 || missed_ns_ < price_ns)
    return false;
  start();
  return job_ != nullptr;
}

void JoinedKernel::make_now() {
  if (!job_)
    start();
  if (job_)
    job_->finish();
}

} // namespace weft::chains
