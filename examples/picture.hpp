#pragma once

#include <png.h>

#include <cstdint>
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

  void save(const std::string& path) const {
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0)
      throw std::runtime_error("Cannot write " + path + ": " + image.message);
  }
};
