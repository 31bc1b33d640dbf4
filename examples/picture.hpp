#pragma once

#include <png.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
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
    const std::vector<char> bytes = encoded();
    std::ofstream file(draft, std::ios::binary);
    const bool opened = file.is_open();
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    std::error_code error(file ? 0 : errno, std::generic_category());
    if (file && !is_stream)
      fs::rename(draft, target, error);
    if (file && !error)
      return;
    if (opened && !is_stream)
      std::remove(draft.c_str());
    throw std::runtime_error("Cannot write " + path + ": " + error.message());
  }

  /// In memory, since on Windows libpng may have another C library, which knows none of our files.
  std::vector<char> encoded() const {
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<char> bytes(size);
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
      throw std::runtime_error(std::string("Cannot make a PNG: ") + image.message);
    bytes.resize(size);
    return bytes;
  }
};
