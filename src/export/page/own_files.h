#pragma once

#include "export/page/carried_run.h"
#include "export/page/format.h"
#include "export/page/offers.h"

namespace warpscope::page {

/// How much of a scene's program its page shows.
struct ProgramExtent {
  bool shows_calls = false;
  bool wants_all_launches = false;
};

/// Decides what a page gets of the author's kernel files and programs, and lists it. The page gets
/// the file that a shown kernel is written in, because the Source view shows all of that file. It
/// gets no header, no other source file and no path.
class OwnFiles {
 public:
  OwnFiles(Resources& resources, Content& content, PrivatePaths& paths, Inventory& inventory,
           std::stop_token stop)
      : resources_(resources),
        content_(content),
        paths_(paths),
        inventory_(inventory),
        stop_(std::move(stop)) {}

  struct Carried {
    /// The configuration for the page's scene. It names only the page's files.
    LaunchConfig config;
    CarriedKernel kernel;
    std::vector<Offer> offers;  ///< The offers name the author's files.
  };
  Carried carry(const Scene& scene, ProgramExtent extent);

 private:
  /// The page's path for `file`, in a folder of its own. The same `identity` gives the same folder.
  fs::path place_for(const fs::path& file, const std::vector<std::string>& identity);
  void add_source(const fs::path& file, const std::string& source);
  void add_offers(Carried& carried, const Scene& scene, const CodePlace& place);
  bool compiles(const LaunchConfig& config);
  void list_array(const LaunchConfig& config, const std::string& name, const ArraySpec& array);

  void carry_built_in(const Scene& scene, Carried& carried);
  void carry_kernel_file(const Scene& scene, Carried& carried);
  void carry_saved_launch(const Scene& scene, Carried& carried);
  void carry_program(const Scene& scene, ProgramExtent extent, Carried& carried);
  void carry_program_kernel(const Scene& scene, size_t launch, const CodePlace& place,
                            Carried& carried);

  Resources& resources_;
  Content& content_;
  PrivatePaths& paths_;
  Inventory& inventory_;
  std::stop_token stop_;
  std::map<std::vector<std::string>, size_t> folders_;
};

}  // namespace warpscope::page
