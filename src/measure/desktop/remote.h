#pragma once

#include "measure/recorder.h"

/// Measuring on another machine, where warpscope is installed. It prints each part of a recording
/// as one line, so a cut connection loses only the line that was under way.
namespace warpscope {

/// The words that start `command` at `place`, which is ssh:HOST or slurm:OPTIONS.
std::vector<std::string> remote_command(const std::string& place,
                                        const std::vector<std::string>& command);

/// Fails, after `sink` has had all that arrived, unless the command ends well.
void measure_remotely(const std::string& place, const std::vector<std::string>& command,
                      const RecordingSink& sink, const std::stop_token& stop);

}  // namespace warpscope
