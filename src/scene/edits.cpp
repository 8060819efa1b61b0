#include "scene/edits.h"
#include <utility>

namespace warpscope {

void forget_details(Scene& scene, const Scene& old) {
  if (scene.config != old.config) {
    scene.asked.reset();
    scene.finding.reset();
  }
  if (scene.config != old.config || scene.as_written != old.as_written || scene.order != old.order)
    scene.instruction.reset();
  if (scene.config.size != old.config.size) scene.zooms.clear();
  if (scene.config.kernel->file == old.config.kernel->file) return;
  scene.zooms.clear();
  scene.breakpoints.clear();
  scene.registers.reset();
  scene.sweep.compared.clear();
  if (scene.sweep.over == SweepChoice::Over::parameters) scene.sweep.over = {};
  scene.line = scene.source_scroll = 0;
  scene.phase = 0;
}

void change_block(Scene& scene, const Launch& shown, Dim3 block) {
  if (const auto& coverage = shown.coverage; coverage && block.volume() > 0) {
    const Cell cell =
        coverage->cell_of(shown.grid.nearest(scene.block), coverage->block.nearest(scene.thread));
    Coverage next = *coverage;
    next.block = block;
    scene.block = next.block_of(cell);
    scene.thread = next.thread_of(cell);
  }
  scene.config.block = block;
}

void change_kernel(Scene& scene, LaunchConfig next) {
  const LaunchConfig old = std::exchange(scene.config, std::move(next));
  scene.config.gpu = old.gpu;
  const KernelSpec& kernel = *scene.config.kernel;
  scene.config.makes_picture = kernel.has_size() && (old.makes_picture || !old.kernel->has_size());
  if (!kernel.has_size() || kernel.reference != old.kernel->reference) {
    scene.timed_size = kernel.timed_size;
    scene.block = scene.thread = first_index;
    return;
  }
  if (old.size != old.kernel->pictured_size) scene.config.size = old.size;
  if (kernel.precision == old.kernel->precision) scene.config.inputs = old.inputs;
  scene.config.small_integers = old.small_integers;
  // Where a thread has several elements, a block has been chosen to suit that.
  if (old.block.x % kernel.block_step == 0 && kernel.rules.empty() && old.kernel->rules.empty())
    scene.config.block = old.block;
}

void toggle_board(Scene& scene) {
  LaunchConfig& config = scene.config;
  if (config.small_integers) {
    const LaunchConfig usual = default_config(config.kernel, config.gpu);
    config.size = usual.size;
    config.block = usual.block;
    config.small_integers = false;
  } else {
    config = on_the_board(config);
  }
  scene.block = scene.thread = first_index;
  scene.phase = 0;
}

void use_sweep_cell(Scene& scene, const SweepGrid& grid, size_t place) {
  grid.apply_but_size(place, scene.config);
  if (grid.varies("size"))
    (scene.sizes_tied ? scene.config.size : scene.timed_size) = grid.launches[place].size;
}

}  // namespace warpscope
