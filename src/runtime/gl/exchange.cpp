#include "runtime/gl/exchange.hpp"

#include "runtime/commands/memory_commands.hpp"
#include "runtime/core/require.hpp"
#include "runtime/gl/bridge.hpp"
#include "runtime/gl/object.hpp"
#include "runtime/gl/opengl.hpp"

#include <climits>

#define GL(name) WEFT_GL(context, name)

namespace weft {
namespace {

using Direction = GlLink::Direction;

/// Where OpenGL puts or finds an object's bytes: at the start of a buffer, or else on the host.
struct Stage {
  GLuint buffer = 0;
  void* bytes = nullptr;
};

void copy_pixels(const GlContext& context, Direction direction, const Memory& memory,
                 GLuint texture, Stage stage) {
  const GlObject& object = *memory.gl;
  const auto width = static_cast<GLsizei>(object.shape.image_width),
             height = static_cast<GLsizei>(object.shape.image_height),
             depth = static_cast<GLsizei>(object.shape.image_depth);
  const GLenum format = object.pixel_format, type = object.pixel_type;
  const bool in_cube = object.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < 6;
  const GLint level = object.level;

  const bool packs = direction == Direction::from_gl;
  void* const bytes = stage.bytes;
  GL(glBindBuffer)(packs ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, stage.buffer);
  GL(glPixelStorei)(packs ? GL_PACK_ALIGNMENT : GL_UNPACK_ALIGNMENT, 1);
  const GLint row_length = memory.image->row_pitch / memory.image->pixel_size;
  GL(glPixelStorei)(packs ? GL_PACK_ROW_LENGTH : GL_UNPACK_ROW_LENGTH, row_length);
  const GLsizei room = std::min<uint64_t>(memory.size(), INT_MAX);
  if (in_cube) {
    // NVIDIA's driver misses the face when a call names a mutable cube map instead of binding it.
    // Mesa has the read under its extension's name only.
    GL(glBindTexture)(GL_TEXTURE_CUBE_MAP, texture);
    if (packs)
      GL(glGetnTexImageARB)(object.target, level, format, type, room, bytes);
    else
      GL(glTexSubImage2D)(object.target, level, 0, 0, width, height, format, type, bytes);
    GL(glBindTexture)(GL_TEXTURE_CUBE_MAP, 0);
  } else if (packs) {
    GL(glGetTextureSubImage)(texture, level, 0, 0, 0, width, height, depth, format, type, room,
                             bytes);
  } else if (object.target == GL_TEXTURE_1D) {
    GL(glTextureSubImage1D)(texture, level, 0, width, format, type, bytes);
  } else if (object.target == GL_TEXTURE_3D || object.target == GL_TEXTURE_2D_ARRAY) {
    GL(glTextureSubImage3D)(texture, level, 0, 0, 0, width, height, depth, format, type, bytes);
  } else {
    GL(glTextureSubImage2D)(texture, level, 0, 0, width, height, format, type, bytes);
  }
}

/// Through a texture, since a renderbuffer can only be drawn to.
void copy_renderbuffer(const GlContext& context, Direction direction, const Memory& memory,
                       Stage stage) {
  const GlObject& object = *memory.gl;
  const auto width = static_cast<GLsizei>(object.shape.image_width),
             height = static_cast<GLsizei>(object.shape.image_height);
  GLuint texture = 0, frames[2] = {};
  GL(glCreateTextures)(GL_TEXTURE_2D, 1, &texture);
  GL(glTextureStorage2D)(texture, 1, object.internal_format, width, height);
  GL(glCreateFramebuffers)(2, frames);
  GL(glNamedFramebufferTexture)(frames[0], GL_COLOR_ATTACHMENT0, texture, 0);
  GL(glNamedFramebufferRenderbuffer)(frames[1], GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, object.name);
  const auto blit = [&](GLuint from, GLuint to) {
    GL(glBlitNamedFramebuffer)(from, to, 0, 0, width, height, 0, 0, width, height,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
  };
  if (direction == Direction::from_gl)
    blit(frames[1], frames[0]);
  copy_pixels(context, direction, memory, texture, stage);
  if (direction == Direction::to_gl)
    blit(frames[0], frames[1]);
  GL(glDeleteFramebuffers)(2, frames);
  GL(glDeleteTextures)(1, &texture);
}

void copy_store(const GlContext& context, Direction direction, const GlObject& object,
                Stage stage) {
  const auto size = static_cast<GLsizeiptr>(object.store_size);
  if (direction == Direction::from_gl && stage.buffer) {
    GL(glCopyNamedBufferSubData)(object.store, stage.buffer, object.store_offset, 0, size);
  } else if (direction == Direction::from_gl) {
    GL(glGetNamedBufferSubData)(object.store, object.store_offset, size, stage.bytes);
  } else if (stage.buffer) {
    GL(glCopyNamedBufferSubData)(stage.buffer, object.store, 0, object.store_offset, size);
  } else {
    // Through a second buffer, since one from glBufferStorage may refuse the host's writes.
    GLuint source = 0;
    GL(glCreateBuffers)(1, &source);
    GL(glNamedBufferStorage)(source, size, stage.bytes, 0);
    copy_store(context, direction, object, {.buffer = source});
    GL(glDeleteBuffers)(1, &source);
  }
}

void copy(const GlContext& context, Direction direction, const Memory& memory, Stage stage) {
  if (memory.gl->store)
    copy_store(context, direction, *memory.gl, stage);
  else if (memory.gl->type == CL_GL_OBJECT_RENDERBUFFER)
    copy_renderbuffer(context, direction, memory, stage);
  else
    copy_pixels(context, direction, memory, memory.gl->name, stage);
}

GlBridge& bridge_of(Memory& memory) {
  if (!memory.gl_bridge)
    memory.gl_bridge = std::make_shared<GlBridge>(memory);
  return *memory.gl_bridge;
}

/// Runs a job that moves `objects` between OpenGL and `location`. If the device reaches them all by
/// itself, the application's context serves, which saves the card two switches between contexts.
void with_bridges(GlContext& context, std::span<Memory* const> objects, Location location,
                  const std::function<void()>& job) {
  const std::lock_guard lock(context.bridges_mutex);
  const auto is_direct = [](const Memory* memory) {
    return memory->gl_bridge && !memory->gl_bridge->stage();
  };
  if (location != host_location && std::ranges::all_of(objects, is_direct) &&
      context.application_is_current())
    job();
  else
    context.run(job);
}

/// Commands get their addresses when they are enqueued, so a buffer that they are to use in place
/// is taken from OpenGL when its acquisition is. Its address can change only while none holds it.
void lend_buffer(Memory& memory, Location location) {
  GlBridge& bridge = bridge_of(memory);
  if (bridge.holders++ > 0 || bridge.stage())
    return;
  bridge.link().take(true);
  const Address address = bridge.link().address();
  if (address % max_alignment == 0 && memory.storage().borrow(location, address))
    bridge.lent = address;
}

void lend_buffers(GlContext& context, std::span<Memory* const> objects, Location location) try {
  const auto is_buffer = [](const Memory* memory) {
    return memory->gl->type == CL_GL_OBJECT_BUFFER;
  };
  if (std::ranges::any_of(objects, is_buffer))
    with_bridges(context, objects, location, [&] {
      for (Memory* memory : objects)
        if (is_buffer(memory))
          lend_buffer(*memory, location);
    });
} catch (const Error&) { // NOLINT(bugprone-empty-catch): the command meets it again, and fails
}

void acquire(Memory& memory, Location location) {
  const GlContext& context = *memory.context().gl;
  const Address address = memory.storage().address(location);
  if (location == host_location)
    return copy(context, Direction::from_gl, memory, {.bytes = reinterpret_cast<void*>(address)});
  const GlBridge& bridge = bridge_of(memory);
  GlLink& link = bridge.link();
  if (bridge.stage())
    copy(context, Direction::from_gl, memory, {.buffer = bridge.stage()});
  // OpenGL can take long over an object that may have changed. The host rarely writes to an input.
  link.take(bridge.lent || !(memory.flags() & CL_MEM_READ_ONLY));
  if (bridge.lent)
    require(link.address() == bridge.lent, CL_OUT_OF_RESOURCES,
            "OpenGL has moved buffer {} after commands were enqueued for it", memory.gl->name);
  else
    link.copy(Direction::from_gl, address);
  link.finish();
}

/// Returns whether OpenGL has been given commands.
bool release(Memory& memory, Location location, bool has_changed) {
  const GlContext& context = *memory.context().gl;
  const Address address = memory.storage().address(location);
  if (location == host_location) {
    if (has_changed)
      copy(context, Direction::to_gl, memory, {.bytes = reinterpret_cast<void*>(address)});
    return has_changed;
  }
  GlBridge& bridge = bridge_of(memory);
  GlLink& link = bridge.link();
  bridge.holders -= bridge.holders > 0;
  if (has_changed && !bridge.lent) {
    link.take(true);
    link.copy(Direction::to_gl, address);
    link.finish();
  }
  link.give_back();
  if (has_changed && bridge.stage())
    copy(context, Direction::to_gl, memory, {.buffer = bridge.stage()});
  return has_changed && bridge.stage();
}

void exchange(GlContext& context, std::span<Memory* const> objects, bool acquires,
              Location location) {
  with_bridges(context, objects, location, [&] {
    bool has_commands = false;
    for (Memory* memory : objects) {
      const bool has_changed = memory->storage().take_changed();
      // The card still has an object that was acquired there and is released elsewhere, and the
      // buffer in between of one that is acquired twice.
      if (const auto& bridge = memory->gl_bridge;
          bridge && (location == host_location || (acquires && bridge->stage())))
        bridge->link().give_back();
      if (acquires)
        acquire(*memory, location);
      else
        has_commands |= release(*memory, location, has_changed);
    }
    if (has_commands)
      GL(glFinish)();
  });
}

} // namespace

Ref<Command> gl_exchange_command(Queue& queue, cl_command_type type,
                                 std::span<Memory* const> objects) {
  const bool acquires = type == CL_COMMAND_ACQUIRE_GL_OBJECTS;
  const Context& context = queue.context();
  const Location location =
      context.gl_device.get() == &queue.device() ? queue.location() : host_location;
  // With a second device, a buffer could be used on the card without having been acquired there.
  if (acquires && location != host_location && context.devices().size() == 1)
    lend_buffers(*context.gl, objects, location);
  // The command keeps the objects alive, and they their context.
  Ref<Command> command = host_command(
      queue, type,
      [&gl = *context.gl, acquires, location, all = std::vector(objects.begin(), objects.end())] {
        exchange(gl, all, acquires, location);
      });
  for (Memory* memory : objects)
    command->use(*memory, {0, memory->size()}, acquires ? Use::overwrite : Use::read, location);
  return command;
}

} // namespace weft
