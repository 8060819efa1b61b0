#pragma once

#include "measure/recorder.h"

/// Measures on another machine that has warpscope installed. The remote command prints each part of
/// a recording as one line, so a broken connection loses only the line that was being sent.
namespace warpscope {

/// The words that start `command` at `place`, which is ssh:HOST or slurm:OPTIONS.
std::vector<std::string> remote_command(const std::string& place,
                                        const std::vector<std::string>& command);

/// Passes all that arrives to `sink`, and then fails if the command has failed.
void measure_remotely(const std::string& place, const std::vector<std::string>& command,
                      const RecordingSink& sink, const std::stop_token& stop);

}  // namespace warpscope
