#include "cuda/child_protocol.h"

#include <cstring>

#include "arch/finding_json.h"
#include "platform/child_messages.h"
#include "ptx/parser.h"

namespace warpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, line, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pointer, at, allocation, offset, is_texture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, bytes, pointers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, median_ms, spread, samples, throttled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TripStep, host, device)

namespace {

using Json = nlohmann::json;

template <class Element>
Json binary(std::span<const Element> elements) {
  const auto* const first = reinterpret_cast<const uint8_t*>(elements.data());
  return Json::binary({first, first + elements.size_bytes()});
}

template <class Element>
void copy_binary(const Json& json, std::span<Element> elements) {
  if (json.get_binary().size() != elements.size_bytes())
    fail("The process that runs the kernel sent an array of the wrong size. Please report this.");
  std::ranges::copy(json.get_binary(), reinterpret_cast<uint8_t*>(elements.data()));
}

template <class Value>
void put(Json& json, const char* key, const std::optional<Value>& value) {
  if (value) json[key] = *value;
}

template <class Value>
void take(const Json& json, const char* key, std::optional<Value>& value) {
  if (json.contains(key)) value = json.at(key).get<Value>();
}

Array array_from(const Json& bytes, const ArraySpec& like) {
  Array array(like.type, like.shape);
  copy_binary(bytes, array.bytes());
  return array;
}

Json allocation_json(const Allocation& allocation) {
  const ArraySpec& array = allocation.content;
  Json json{{"name", allocation.name},
            {"output", allocation.is_output},
            {"pointers", allocation.pointers},
            {"type", array.type},
            {"shape", array.shape},
            {"fill", array.fill},
            {"seed", array.seed}};
  if (array.data) json["data"] = binary<uint8_t>(array.make().bytes());
  return json;
}

Allocation allocation_from(const Json& json) {
  const ArraySpec array{json.at("type"), json.at("shape"), json.at("fill"), json.at("seed")};
  return {json.at("name"),
          json.contains("data") ? spec_of(array_from(json.at("data"), array)) : array,
          json.at("output"), json.at("pointers")};
}

/// Code that the parent has compiled.
class ReadyCode final : public Compiler {
 public:
  ReadyCode(const Json& json, const Launch& launch) {
    const Compiled compiled{
        .ptx = json.at("ptx"), .cubin = json.at("cubin"), .capability = json.at("capability")};
    build_ =
        std::make_shared<const Build>(compiled,
                                      std::make_shared<const ptx::Module>(ptx::parse(
                                          compiled.ptx, launch.module.file.filename().string())),
                                      launch.entry);
  }

  std::shared_ptr<const Build> build_kernel(const Module& /*module*/, const std::string& /*entry*/,
                                            int /*capability*/, Output /*output*/,
                                            const std::stop_token& /*stop*/) override {
    return build_;
  }
  int nearest_target(int /*capability*/) const override { return build_->compiled.capability; }

 private:
  std::shared_ptr<const Build> build_;
};

}  // namespace

Json problem_json(const std::exception& error) {
  const Problem problem = problem_of(error);
  Json json{{"error", problem.message}};
  put(json, "finding", problem.finding);
  put(json, "diagnostics", problem.compile_errors);
  return json;
}

void throw_any_problem(const Json& answer) {
  if (!answer.contains("error")) return;
  if (answer.contains("finding")) throw Fault(answer.at("finding").get<Finding>());
  const auto message = answer.at("error").get<Message>();
  if (answer.contains("diagnostics")) throw CompileError(message, answer.at("diagnostics"));
  throw Error(message);
}

Json launch_json(const Launch& launch) {
  const Module& module = launch.module;
  Json json{{"file", module.file},
            {"source", launch.source()},
            {"defines", module.defines},
            {"folders", module.include_folders},
            {"entry", launch.entry},
            {"grid", launch.grid},
            {"block", launch.block},
            {"shared", launch.shared_bytes},
            {"parameters", launch.parameters},
            {"variables", launch.variables},
            {"allocations", Json::array()}};
  if (module.own_compiler) {
    const Compiled& code = module.own_compiler->build(launch, Output::machine_code)->compiled;
    json["code"] = {{"ptx", code.ptx}, {"cubin", code.cubin}, {"capability", code.capability}};
  }
  put(json, "allowed_headers", module.allowed_headers);
  put(json, "stated_shared", launch.extras.host_limits.stated_shared_bytes);
  put(json, "shared_opt_in", launch.extras.host_limits.shared_opt_in);
  for (const Allocation& allocation : launch.allocations)
    json["allocations"].push_back(allocation_json(allocation));
  return json;
}

Launch launch_from(const Json& json) {
  Launch launch;
  Module& module = launch.module;
  json.at("file").get_to(module.file);
  module.source = std::make_shared<const std::string>(json.at("source").get<std::string>());
  json.at("defines").get_to(module.defines);
  json.at("folders").get_to(module.include_folders);
  take(json, "allowed_headers", module.allowed_headers);
  json.at("entry").get_to(launch.entry);
  if (json.contains("code"))
    module.own_compiler = std::make_shared<ReadyCode>(json.at("code"), launch);
  json.at("grid").get_to(launch.grid);
  json.at("block").get_to(launch.block);
  json.at("shared").get_to(launch.shared_bytes);
  json.at("parameters").get_to(launch.parameters);
  json.at("variables").get_to(launch.variables);
  take(json, "stated_shared", launch.extras.host_limits.stated_shared_bytes);
  take(json, "shared_opt_in", launch.extras.host_limits.shared_opt_in);
  for (const Json& allocation : json.at("allocations"))
    launch.allocations.push_back(allocation_from(allocation));
  return launch;
}

Json answer_json(const GuardedAnswer& answer) {
  Json json{{"arrays", Json::array()}};
  for (const auto& array : answer.arrays) json["arrays"].push_back(binary(array->bytes()));
  put(json, "timing", answer.timing);
  put(json, "trips", answer.trips);
  if (const auto& log = answer.log) {
    json["log"] = {{"runs", binary<BlockRun>(log->runs)},
                   {"overhead", log->overhead},
                   {"fit", log->blocks_per_sm},
                   {"plain_fit", log->plain_blocks_per_sm}};
  }
  return json;
}

GuardedAnswer answer_from(const Json& json, const Launch& launch) {
  GuardedAnswer answer;
  for (size_t i = 0; i < launch.allocations.size(); ++i) {
    answer.arrays.push_back(std::make_shared<const Array>(
        array_from(json.at("arrays").at(i), launch.allocations[i].content)));
  }
  take(json, "timing", answer.timing);
  take(json, "trips", answer.trips);
  if (!json.contains("log")) return answer;
  const Json& log = json.at("log");
  answer.log = {std::vector<BlockRun>(launch.grid.volume()), log.at("overhead"), log.at("fit"),
                log.at("plain_fit")};
  copy_binary<BlockRun>(log.at("runs"), answer.log->runs);
  return answer;
}

}  // namespace warpscope
