// A drawing as PNG, by way of AGG's rasterizer.
#include <agg_conv_stroke.h>
#include <agg_ellipse.h>
#include <agg_path_storage.h>
#include <agg_pixfmt_rgb.h>
#include <agg_rasterizer_scanline_aa.h>
#include <agg_renderer_scanline.h>
#include <agg_rounded_rect.h>
#include <agg_scanline_p.h>
#include <png.h>

#include "service/analysis/drawing.h"

namespace tictactoe::service {
namespace {

using Rasterizer = agg::rasterizer_scanline_aa<>;

template <typename Path>
void AddOutline(Rasterizer& rasterizer, Path& path, double width) {
  agg::conv_stroke<Path> outline(path);
  outline.width(width);
  outline.line_cap(agg::round_cap);
  rasterizer.add_path(outline);
}

void AddShape(Rasterizer& rasterizer, const RoundedSquare& square) {
  const auto [x, y] = square.centre;
  const double reach = square.side / 2;
  agg::rounded_rect path(x - reach, y - reach, x + reach, y + reach, square.corner_radius);
  rasterizer.add_path(path);
}

void AddShape(Rasterizer& rasterizer, const Stroke& stroke) {
  agg::path_storage path;
  path.move_to(stroke.from.x, stroke.from.y);
  path.line_to(stroke.to.x, stroke.to.y);
  AddOutline(rasterizer, path, stroke.width);
}

void AddShape(Rasterizer& rasterizer, const Ring& ring) {
  agg::ellipse path(ring.centre.x, ring.centre.y, ring.radius, ring.radius);
  AddOutline(rasterizer, path, ring.width);
}

// Rows of red, green and blue bytes.
std::vector<uint8_t> Rasterize(const Drawing& drawing) {
  constexpr int kRowBytes = 3 * kPictureSize;
  std::vector<uint8_t> pixels(size_t{kRowBytes} * kPictureSize);
  agg::rendering_buffer buffer(pixels.data(), kPictureSize, kPictureSize, kRowBytes);
  agg::pixfmt_rgb24 format(buffer);
  agg::renderer_base<agg::pixfmt_rgb24> renderer(format);
  Rasterizer rasterizer;
  agg::scanline_p8 scanline;
  const auto fill = [&](const auto& shape) {
    rasterizer.reset();
    AddShape(rasterizer, shape);
    agg::render_scanlines_aa_solid(rasterizer, scanline, renderer, agg::rgb8_packed(shape.colour));
  };
  for (const auto& shape : drawing) std::visit(fill, shape);
  return pixels;
}

}  // namespace

std::string WritePng(const Drawing& drawing) {
  const std::vector<uint8_t> pixels = Rasterize(drawing);
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.width = kPictureSize;
  image.height = kPictureSize;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, nullptr);
  return png.substr(0, size);
}

}  // namespace tictactoe::service
