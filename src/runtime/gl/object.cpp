#include "runtime/gl/object.hpp"

#include "runtime/core/require.hpp"
#include "runtime/gl/opengl.hpp"
#include "runtime/memory/image_format.hpp"

#include <algorithm>
#include <bit>

#define GL(name) WEFT_GL(context, name)

namespace weft {
namespace {

struct TextureKind {
  GLenum target;
  cl_gl_object_type type;
  cl_mem_object_type image_type;
};

constexpr TextureKind texture_kinds[] = {
    {GL_TEXTURE_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D},
    {GL_TEXTURE_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {GL_TEXTURE_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D},
};

struct Channel {
  GLint kind;
  GLint bits;
  GLenum pixel_type;
  cl_channel_type type;
};

constexpr Channel channels[] = {
    {GL_UNSIGNED_NORMALIZED, 8, GL_UNSIGNED_BYTE, CL_UNORM_INT8},
    {GL_UNSIGNED_NORMALIZED, 16, GL_UNSIGNED_SHORT, CL_UNORM_INT16},
    {GL_SIGNED_NORMALIZED, 8, GL_BYTE, CL_SNORM_INT8},
    {GL_SIGNED_NORMALIZED, 16, GL_SHORT, CL_SNORM_INT16},
    {GL_UNSIGNED_INT, 8, GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8},
    {GL_UNSIGNED_INT, 16, GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16},
    {GL_UNSIGNED_INT, 32, GL_UNSIGNED_INT, CL_UNSIGNED_INT32},
    {GL_INT, 8, GL_BYTE, CL_SIGNED_INT8},
    {GL_INT, 16, GL_SHORT, CL_SIGNED_INT16},
    {GL_INT, 32, GL_INT, CL_SIGNED_INT32},
    {GL_FLOAT, 16, GL_HALF_FLOAT, CL_HALF_FLOAT},
    {GL_FLOAT, 32, GL_FLOAT, CL_FLOAT},
};

/// From what OpenGL says of the channels, which also covers formats that name no size.
void set_format(GlObject& object, const std::function<GLint(GLenum)>& query) {
  object.internal_format = query(GL_TEXTURE_INTERNAL_FORMAT);
  const GLint kind = query(GL_TEXTURE_RED_TYPE), bits = query(GL_TEXTURE_RED_SIZE);
  const std::array sizes{bits, query(GL_TEXTURE_GREEN_SIZE), query(GL_TEXTURE_BLUE_SIZE),
                         query(GL_TEXTURE_ALPHA_SIZE)};
  const auto count = std::ranges::count(sizes, bits);
  const Channel* const channel = std::ranges::find_if(
      channels, [&](const Channel& each) { return each.kind == kind && each.bits == bits; });
  require(channel != std::end(channels) && count != 3 &&
              count + std::ranges::count(sizes, 0) == 4 && !query(GL_TEXTURE_COMPRESSED),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "internal format {:#x} does not have one, two or four channels of 8, 16 or 32 bits each",
          object.internal_format);

  const bool integer = kind == GL_INT || kind == GL_UNSIGNED_INT;
  const bool srgb =
      object.internal_format == GL_SRGB8_ALPHA8 || object.internal_format == GL_SRGB_ALPHA;
  object.pixel_type = channel->pixel_type;
  object.format.image_channel_data_type = channel->type;
  if (count == 1) {
    object.pixel_format = integer ? GL_RED_INTEGER : GL_RED;
    object.format.image_channel_order = CL_R;
  } else if (count == 2) {
    object.pixel_format = integer ? GL_RG_INTEGER : GL_RG;
    object.format.image_channel_order = CL_RG;
  } else {
    object.pixel_format = integer ? GL_RGBA_INTEGER : GL_RGBA;
    object.format.image_channel_order = srgb ? CL_sRGBA : CL_RGBA;
  }
}

/// Of the texture that is bound to `binding`.
void check_level(const GlContext& context, GLenum binding, GLenum target, GLint level) {
  GLint first = 0, last = 0;
  if (binding != GL_TEXTURE_BUFFER && binding != GL_TEXTURE_RECTANGLE) {
    GL(glGetTexParameteriv)(binding, GL_TEXTURE_BASE_LEVEL, &first);
    GL(glGetTexParameteriv)(binding, GL_TEXTURE_MAX_LEVEL, &last);
    GLint longest = 1;
    for (const GLenum axis : {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH}) {
      GLint length = 0;
      GL(glGetTexLevelParameteriv)(target, first, axis, &length);
      longest = std::max(longest, length);
    }
    last = std::min<GLint>(last, first + std::bit_width<unsigned>(longest) - 1);
  }
  require(level >= first && level <= last, CL_INVALID_MIP_LEVEL,
          "miplevel is {}, but the texture has levels {} to {}", level, first, last);
}

GLenum sized_format(GLint format) {
  return format == GL_RGBA  ? GL_RGBA8
         : format == GL_RG  ? GL_RG8
         : format == GL_RED ? GL_R8
                            : format;
}

} // namespace

GlObject describe_gl_buffer(GlContext& context, cl_GLuint name) {
  GLint64 size = 0;
  context.run([&] {
    if (GL(glIsBuffer)(name))
      GL(glGetNamedBufferParameteri64v)(name, GL_BUFFER_SIZE, &size);
  });
  require(size > 0, CL_INVALID_GL_OBJECT, "{} is not an OpenGL buffer with a data store", name);
  return {.type = CL_GL_OBJECT_BUFFER,
          .name = name,
          .store = name,
          .store_size = static_cast<size_t>(size)};
}

GlObject describe_gl_texture(GlContext& context, cl_GLenum target, cl_GLint level, cl_GLuint name) {
  const bool face =
      target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
  const GLenum binding = face ? GL_TEXTURE_CUBE_MAP : target;
  const TextureKind* const kind = std::ranges::find(texture_kinds, binding, &TextureKind::target);
  require(kind != std::end(texture_kinds) && target != GL_TEXTURE_CUBE_MAP, CL_INVALID_VALUE,
          "texture_target {:#x} cannot be shared", target);

  GlObject object{.type = kind->type, .name = name, .target = target, .level = level};
  context.run([&] {
    require(GL(glIsTexture)(name), CL_INVALID_GL_OBJECT, "{} is not an OpenGL texture", name);
    GL(glBindTexture)(binding, name);
    const std::shared_ptr<void> bound(nullptr, [&](void*) { GL(glBindTexture)(binding, 0); });
    require(GL(glGetError)() == GL_NO_ERROR, CL_INVALID_GL_OBJECT,
            "texture {} has another target than {:#x}", name, target);
    check_level(context, binding, target, level);
    const auto query = [&](GLenum property) {
      GLint value = 0;
      GL(glGetTexLevelParameteriv)(target, level, property, &value);
      return value;
    };
    const size_t width = query(GL_TEXTURE_WIDTH), height = query(GL_TEXTURE_HEIGHT),
                 depth = query(GL_TEXTURE_DEPTH);
    require(width > 0, CL_INVALID_GL_OBJECT, "level {} of texture {} is empty", level, name);
    set_format(object, query);
    const bool rows_are_layers = target == GL_TEXTURE_1D_ARRAY;
    object.shape = {.image_type = kind->image_type,
                    .image_width = width,
                    .image_height = height,
                    .image_depth = depth,
                    .image_array_size = rows_are_layers ? height : depth};
    if (target == GL_TEXTURE_BUFFER) {
      object.store = query(GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
      object.store_offset = query(GL_TEXTURE_BUFFER_OFFSET);
      object.store_size = width * pixel_size(object.format);
    }
  });
  return object;
}

GlObject describe_gl_renderbuffer(GlContext& context, cl_GLuint name) {
  GlObject object{.type = CL_GL_OBJECT_RENDERBUFFER, .name = name};
  context.run([&] {
    require(GL(glIsRenderbuffer)(name), CL_INVALID_GL_OBJECT, "{} is not an OpenGL renderbuffer",
            name);
    const auto query = [&](GLenum property) {
      GLint value = 0;
      GL(glGetNamedRenderbufferParameteriv)(name, property, &value);
      return value;
    };
    const size_t width = query(GL_RENDERBUFFER_WIDTH), height = query(GL_RENDERBUFFER_HEIGHT);
    require(width > 0 && height > 0, CL_INVALID_GL_OBJECT, "renderbuffer {} is empty", name);
    require(query(GL_RENDERBUFFER_SAMPLES) == 0, CL_INVALID_OPERATION,
            "renderbuffer {} is multisampled", name);
    object.shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                    .image_width = width,
                    .image_height = height,
                    .image_depth = 1};

    // Only a texture tells the type of its channels.
    GLuint like = 0;
    GL(glCreateTextures)(GL_TEXTURE_2D, 1, &like);
    const std::shared_ptr<void> made(nullptr, [&](void*) { GL(glDeleteTextures)(1, &like); });
    GL(glTextureStorage2D)(like, 1, sized_format(query(GL_RENDERBUFFER_INTERNAL_FORMAT)), 1, 1);
    set_format(object, [&](GLenum property) {
      GLint value = 0;
      GL(glGetTextureLevelParameteriv)(like, 0, property, &value);
      return value;
    });
  });
  return object;
}

} // namespace weft
