// OpenGL's buffers, textures and renderbuffers, as memory objects mirror them.
#pragma once

#include "runtime/core/opencl.hpp"
#include "runtime/gl/context.hpp"

#include <CL/cl_gl.h>

namespace weft {

struct GlObject {
  cl_gl_object_type type = 0;
  cl_GLuint name = 0;
  cl_GLenum target = 0; ///< Of a texture
  cl_GLint level = 0;

  /// The buffer that holds the bytes, if one does.
  cl_GLuint store = 0;
  cl_GLint store_offset = 0;
  size_t store_size = 0;

  // Of all but a buffer.
  cl_image_format format{};
  cl_image_desc shape{};
  cl_GLenum internal_format = 0;
  cl_GLenum pixel_format = 0;
  cl_GLenum pixel_type = 0;
};

// These throw the error that the specification names for an object that can't be shared.
GlObject describe_gl_buffer(GlContext& context, cl_GLuint name);
GlObject describe_gl_texture(GlContext& context, cl_GLenum target, cl_GLint level, cl_GLuint name);
GlObject describe_gl_renderbuffer(GlContext& context, cl_GLuint name);

} // namespace weft
