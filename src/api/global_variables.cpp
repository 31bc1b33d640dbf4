// cl_intel_global_variable_access, on which SYCL's device globals rest.
#include "api/enqueue.hpp"
#include "api/pointer_extensions.hpp"

#include <algorithm>

using namespace weft;

namespace {

void copy_variable(const Enqueue& call, cl_command_type type, cl_program handle, const char* name,
                   bool blocking, size_t size, size_t offset, const void* ptr) {
  const Program& program = checked(handle);
  require_same_context(program.context(), call.queue.context(), "program");
  const std::shared_ptr<LoadedProgram> loaded = program.build_on(call.queue.device()).loaded;
  require(loaded != nullptr, CL_INVALID_PROGRAM_EXECUTABLE,
          "the program is not built for the queue's device");
  require_pointer(name, "name");
  require_pointer(ptr, "ptr");
  const std::vector<NamedVariable>& variables = loaded->info().variables.named;
  const auto variable = std::ranges::find(variables, name, &NamedVariable::name);
  require(variable != variables.end(), CL_INVALID_ARG_VALUE,
          "the program has no global variable '{}'", name);
  require(saturated_sum(offset, size) <= variable->size, CL_INVALID_VALUE,
          "offset is {}, so {} bytes reach past the {} of '{}'", offset, size, variable->size,
          name);
  const bool reads = type == CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL;
  require(reads ? variable->host_reads : variable->host_writes, CL_INVALID_OPERATION,
          "the module does not let the host {} '{}'", reads ? "read" : "write", name);
  if (size == 0)
    return call.submit(make<Command>(call.queue, type), blocking);

  loaded->variables();
  const Region inside{&loaded->variables_block(), variable->offset + offset};
  const Region outside = host_region(ptr);
  call.submit(copy_command(call.queue, type, reads ? outside : inside, reads ? inside : outside,
                           {size, 1, 1}),
              blocking);
}

} // namespace

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                        const char* name, cl_bool blocking, size_t size,
                                        size_t offset, void* ptr, cl_uint wait_count,
                                        const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_variable({queue, wait_count, wait_list, event}, CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL,
                  program, name, blocking, size, offset, ptr);
  });
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                         const char* name, cl_bool blocking, size_t size,
                                         size_t offset, const void* ptr, cl_uint wait_count,
                                         const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    copy_variable({queue, wait_count, wait_list, event}, CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL,
                  program, name, blocking, size, offset, ptr);
  });
}
