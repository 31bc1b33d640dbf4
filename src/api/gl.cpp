// cl_khr_gl_sharing: memory objects that mirror OpenGL's.
#include "api/enqueue.hpp"
#include "api/image.hpp"
#include "api/info.hpp"
#include "api/memory_flags.hpp"
#include "runtime/gl/exchange.hpp"
#include "runtime/gl/object.hpp"

#include <bit>

using namespace weft;

namespace {

GlContext& gl_of(const Context& context) {
  require(context.gl != nullptr, CL_INVALID_CONTEXT,
          "the context was created without CL_GL_CONTEXT_KHR");
  return *context.gl;
}

const GlObject& mirrored(const Memory& memory) {
  require(memory.gl != nullptr, CL_INVALID_GL_OBJECT,
          "the memory object was not created from an OpenGL object");
  return *memory.gl;
}

template <class Describe>
Ref<Memory> mirror(cl_context handle, cl_mem_flags flags, Describe describe) {
  Context& context = checked(handle);
  GlContext& gl = gl_of(context);
  flags = flags ? flags : CL_MEM_READ_WRITE;
  require(std::has_single_bit(flags) && (flags & kernel_access_flags), CL_INVALID_VALUE,
          "flags must be CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE");
  gl.finish_application();
  const auto object = std::make_shared<const GlObject>(describe(gl));
  Ref<Memory> memory = object->type == CL_GL_OBJECT_BUFFER
                           ? make<Memory>(context, flags, object->store_size, nullptr)
                           : create_empty_image(context, flags, object->format, object->shape);
  memory->gl = object;
  return memory;
}

Ref<Memory> mirror_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_gl_object_type only_type = 0) {
  return mirror(context, flags, [&](GlContext& gl) {
    const GlObject object = describe_gl_texture(gl, target, level, name);
    require(!only_type || object.type == only_type, CL_INVALID_VALUE,
            "texture_target {:#x} has another number of dimensions", target);
    return object;
  });
}

void exchange(const Enqueue& call, cl_command_type type, cl_uint count, const cl_mem* handles) {
  require((count == 0) == (handles == nullptr), CL_INVALID_VALUE,
          "num_objects is {}, but mem_objects is {}", count, handles ? "not null" : "null");
  const GlContext& gl = gl_of(call.queue.context());
  std::vector<Memory*> objects;
  for (const cl_mem handle : std::span(handles, count))
    mirrored(*objects.emplace_back(&call.memory(handle, "an entry of mem_objects")));
  // The specification asks the application for this, but other drivers let it do without.
  if (type == CL_COMMAND_ACQUIRE_GL_OBJECTS)
    gl.finish_application();
  call.submit(gl_exchange_command(call.queue, type, objects));
}

} // namespace

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                            cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    return mirror(context, flags, [&](GlContext& gl) { return describe_gl_buffer(gl, name); });
  });
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                  cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    return mirror(context, flags,
                  [&](GlContext& gl) { return describe_gl_renderbuffer(gl, name); });
  });
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint name, cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return mirror_texture(context, flags, target, level, name); });
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint level, cl_GLuint name, cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    return mirror_texture(context, flags, target, level, name, CL_GL_OBJECT_TEXTURE2D);
  });
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint level, cl_GLuint name, cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    return mirror_texture(context, flags, target, level, name, CL_GL_OBJECT_TEXTURE3D);
  });
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type* type, cl_GLuint* name) {
  return entry(memobj, [&] {
    const GlObject& object = mirrored(checked(memobj));
    if (type)
      *type = object.type;
    if (name)
      *name = object.name;
  });
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, size_t size, void* value,
                          size_t* size_ret) {
  return entry(memobj, [&] {
    const GlObject& object = mirrored(checked(memobj));
    require(object.target != 0, CL_INVALID_GL_OBJECT, "memobj was not created from a texture");
    require(value || size_ret, CL_INVALID_VALUE, "param_value and param_value_size_ret are null");
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_GL_TEXTURE_TARGET:
      return info.put<cl_GLenum>(object.target);
    case CL_GL_MIPMAP_LEVEL:
      return info.put<cl_GLint>(object.level);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                 cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    exchange({queue, wait_count, wait_list, event}, CL_COMMAND_ACQUIRE_GL_OBJECTS, count, objects);
  });
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                 cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    exchange({queue, wait_count, wait_list, event}, CL_COMMAND_RELEASE_GL_OBJECTS, count, objects);
  });
}
