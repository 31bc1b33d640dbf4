// A square window that shows an OpenCL buffer, through a texture that OpenCL shares with OpenGL.
#pragma once

#include <CL/opencl.hpp>

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>
#include <SDL.h>

#include <optional>
#include <span>

// From GL/glx.h, whose X11 headers take too many short names.
extern "C" void* glXGetCurrentDisplay();

class Window {
public:
  static bool has_display() {
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
    return SDL_Init(SDL_INIT_VIDEO) == 0;
  }

  Window(int size, const std::vector<cl::Device>& devices) : size_(size) {
    if (devices[0].getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_gl_sharing") == std::string::npos)
      throw std::runtime_error(devices[0].getInfo<CL_DEVICE_NAME>() + " cannot share with OpenGL.");
    window_ = SDL_CreateWindow("", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size, size,
                               SDL_WINDOW_OPENGL);
    if (!window_ || !SDL_GL_CreateContext(window_))
      throw std::runtime_error(std::string("Cannot open a window: ") + SDL_GetError());

    const auto word = [](auto* handle) { return reinterpret_cast<cl_context_properties>(handle); };
    const bool egl = eglGetCurrentContext() != nullptr;
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM,
        word(cl::Platform(devices[0].getInfo<CL_DEVICE_PLATFORM>())()),
        CL_GL_CONTEXT_KHR,
        word(SDL_GL_GetCurrentContext()),
        egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
        word(egl ? eglGetCurrentDisplay() : glXGetCurrentDisplay()),
        0};
    context_ = cl::Context(devices, properties);

    GLuint texture = 0, frame = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, size, size);
    glCreateFramebuffers(1, &frame);
    glNamedFramebufferTexture(frame, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame);
    glFinish();
    image_ = cl::ImageGL(context_, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture);
  }

  const cl::Context& context() const { return context_; }

  /// `shares` add up to 1, and become a bar along the bottom.
  void show(const cl::CommandQueue& queue, const cl::Buffer& pixels, const std::string& title,
            std::span<const double> shares = {}) const {
    const std::vector<cl::Memory> shared{image_};
    const auto side = static_cast<size_t>(size_);
    glFinish();
    queue.enqueueAcquireGLObjects(&shared);
    queue.enqueueCopyBufferToImage(pixels, image_, 0, {0, 0, 0}, {side, side, 1});
    queue.enqueueReleaseGLObjects(&shared);
    queue.finish();
    glBlitFramebuffer(0, 0, size_, size_, 0, size_, size_, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    draw_bar(shares);
    SDL_SetWindowTitle(window_, title.c_str());
    SDL_GL_SwapWindow(window_);
  }

  /// Passes on the events that have come. False once the user has had enough.
  static bool poll(const auto& handle) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT ||
          (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
        return false;
      handle(event);
    }
    return true;
  }

private:
  void draw_bar(std::span<const double> shares) const {
    constexpr float colours[][3] = {
        {0.9, 0.6, 0}, {0.3, 0.7, 0.9}, {0, 0.6, 0.5}, {0.8, 0.5, 0.7}, {0.9, 0.9, 0.3}};
    glEnable(GL_SCISSOR_TEST);
    double left = 0;
    for (size_t index = 0; index < shares.size(); left += shares[index++]) {
      const float* const colour = colours[index % std::size(colours)];
      glScissor(static_cast<int>(left * size_), 0, size_, 12);
      glClearColor(colour[0], colour[1], colour[2], 1);
      glClear(GL_COLOR_BUFFER_BIT);
    }
    glDisable(GL_SCISSOR_TEST);
  }

  int size_;
  SDL_Window* window_ = nullptr;
  cl::Context context_;
  cl::ImageGL image_;
};
