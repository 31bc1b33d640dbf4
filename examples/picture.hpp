#pragma once

#include <png.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

/// Rows from the top, of pixels whose bytes are red, green, blue and alpha.
struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint32_t> pixels;

  static Picture load(const std::string& path) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&image, path.c_str()) != 0) {
      image.format = PNG_FORMAT_RGBA;
      image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // As viewers show them
      Picture picture{image.width, image.height,
                      std::vector<uint32_t>(size_t{image.width} * image.height)};
      if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) != 0)
        return picture;
    }
    throw std::runtime_error("Cannot read " + path + ": " + image.message);
  }

  /// An older file stays until the new one is whole.
  void save(const std::string& path) const {
    namespace fs = std::filesystem;
    const bool is_stream = fs::exists(path) && !fs::is_regular_file(path);
    const std::string target = is_stream ? path : fs::weakly_canonical(path).string();
    const std::string draft = is_stream ? path : target + ".part";
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    std::FILE* const file = std::fopen(draft.c_str(), "wb");
    bool written = file != nullptr &&
                   png_image_write_to_stdio(&image, file, 0, pixels.data(), 0, nullptr) != 0;
    written = file != nullptr && std::fclose(file) == 0 && written;
    if (written && (is_stream || std::rename(draft.c_str(), target.c_str()) == 0))
      return;
    const std::string cause = std::strerror(errno);
    if (file != nullptr && !is_stream)
      std::remove(draft.c_str());
    throw std::runtime_error("Cannot write " + path + ": " + cause);
  }
};
