// The app has these, and no control of a page leads to them.

#include "app/kernel_editor.h"
#include "platform/system.h"

namespace warpscope {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the desktop's constructor keeps the folder.
KernelEditor::KernelEditor(Resources& resources, fs::path /*state_folder*/,
                           std::function<void()> wake)
    : resources_(resources),
      compiling_(resources.executor()),
      watcher_(resources.executor(), std::move(wake)) {}
KernelEditor::~KernelEditor() = default;

/// No kernel has a form here, so a change of the block never makes the launch anew from its file.
void KernelEditor::follow(const LaunchConfig& shown) { with_launch_ = shown.kernel; }
std::optional<LaunchConfig> KernelEditor::update() { return std::nullopt; }
void KernelEditor::open(const fs::path& /*file*/) { refuse_in_browser(); }
void KernelEditor::edit(const std::function<void(Document&)>& /*change*/) { refuse_in_browser(); }
void KernelEditor::set_form(const LaunchForm& /*form*/) { refuse_in_browser(); }

}  // namespace warpscope
