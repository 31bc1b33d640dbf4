// Samplers.
#include "api/capabilities.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"

using namespace weft;

namespace {

Ref<Sampler> default_sampler(cl_context handle) {
  Context& context = checked(handle);
  require(context.any_device_has(images_feature), CL_INVALID_OPERATION,
          "no device of the context has images");
  return make<Sampler>(context);
}

void set_property(Sampler& sampler, uint64_t name, uint64_t value) {
  switch (name) {
  case CL_SAMPLER_NORMALIZED_COORDS:
    require(value <= CL_TRUE, CL_INVALID_VALUE, "normalized_coords is {}, not 0 or 1", value);
    sampler.normalised = value;
    break;
  case CL_SAMPLER_ADDRESSING_MODE:
    require(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
            "{:#x} is not an addressing mode", value);
    sampler.addressing = value;
    break;
  case CL_SAMPLER_FILTER_MODE:
    require(value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR, CL_INVALID_VALUE,
            "{:#x} is not a filter mode", value);
    sampler.filter = value;
    break;
  default:
    throw Error::unknown(CL_INVALID_VALUE,
                         fmt::format("{:#x} is not a property of samplers", name));
  }
}

} // namespace

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    Ref<Sampler> sampler = default_sampler(context);
    set_property(*sampler, CL_SAMPLER_NORMALIZED_COORDS, normalized_coords);
    set_property(*sampler, CL_SAMPLER_ADDRESSING_MODE, addressing_mode);
    set_property(*sampler, CL_SAMPLER_FILTER_MODE, filter_mode);
    return sampler;
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties* properties,
                                         cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    Ref<Sampler> sampler = default_sampler(context);
    sampler->properties =
        read_properties(properties, CL_INVALID_VALUE, [&](uint64_t name, uint64_t value) {
          set_property(*sampler, name, value);
        });
    return sampler;
  });
}

cl_int clRetainSampler(cl_sampler sampler) {
  return entry(sampler, [&] { retain_for_application(checked(sampler)); });
}

cl_int clReleaseSampler(cl_sampler sampler) {
  return entry(sampler, [&] { release_for_application(checked(sampler)); });
}

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info param_name, size_t size, void* value,
                        size_t* size_ret) {
  return entry(handle, [&] {
    const Sampler& sampler = checked(handle);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return info.put<cl_uint>(sampler.references());
    case CL_SAMPLER_CONTEXT:
      return info.put<cl_context>(&sampler.context());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return info.put<cl_bool>(sampler.normalised);
    case CL_SAMPLER_ADDRESSING_MODE:
      return info.put<cl_addressing_mode>(sampler.addressing);
    case CL_SAMPLER_FILTER_MODE:
      return info.put<cl_filter_mode>(sampler.filter);
    case CL_SAMPLER_PROPERTIES:
      return info.list(sampler.properties);
    default:
      unknown_query(param_name);
    }
  });
}
