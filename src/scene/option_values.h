#pragma once

#include <fmt/ranges.h>

#include "base/text.h"
#include "scene/options.h"

namespace warpscope {

/// Makes a SceneOption::Value from `path`, the chain of members that leads from a scene to the
/// value.
template <auto... path>
class Member {
 public:
  static constexpr SceneOption::Value flag(std::string_view words = {}) {
    return {Form::flag,
            0,
            1,
            words,
            get_number,
            [](Scene& scene, const std::string& text, std::string_view) {
              in(scene) = text == "true";
            }};
  }
  static constexpr SceneOption::Value whole(int64_t least, int64_t most) {
    return {Form::whole, least, most, {}, get_number, set_number<int64_t>};
  }
  static constexpr SceneOption::Value share() {
    return {Form::share, 0, 1, {}, get_number, set_number<double>};
  }
  /// `names` must be in the order of the enumeration, because `get` and `set` use the numbers.
  static constexpr SceneOption::Value choice(std::string_view names) {
    return {Form::choice,
            0,
            0,
            names,
            [](const Scene& scene) { return std::to_string(static_cast<int>(in(scene))); },
            [](Scene& scene, const std::string& text, std::string_view) {
              in(scene) = static_cast<std::decay_t<decltype(in(scene))>>(*parse_number<int>(text));
            }};
  }
  /// `check` is called for any text that is not empty, and fails for one that it refuses.
  template <auto check = nullptr>
  static constexpr SceneOption::Value text() {
    return {Form::text,
            0,
            0,
            {},
            [](const Scene& scene) { return in(scene); },
            [](Scene& scene, const std::string& text, std::string_view) {
              if constexpr (!std::is_null_pointer_v<decltype(check)>) {
                if (!text.empty()) check(text);
              }
              in(scene) = text;
            }};
  }
  /// An index that counts from 0, such as "3x1".
  static constexpr SceneOption::Value index() {
    return {Form::text,
            0,
            0,
            {},
            [](const Scene& scene) { return sides_text(in(scene), 0); },
            [](Scene& scene, const std::string& text, std::string_view called) {
              in(scene) = parse_dim3(text, called, 0);
            }};
  }
  /// An extent, such as "16x16".
  static constexpr SceneOption::Value extent() {
    return {Form::text,
            0,
            0,
            {},
            [](const Scene& scene) {
              const std::optional<Dim3> sides = in(scene);
              return sides ? sides_text(*sides) : "";
            },
            [](Scene& scene, const std::string& text, std::string_view called) {
              in(scene) = parse_dim3(text, called);
            },
            true};
  }
  /// A set of line numbers, such as "3,14".
  static constexpr SceneOption::Value lines() {
    return {Form::lines,
            1,
            INT32_MAX,
            {},
            [](const Scene& scene) { return fmt::to_string(fmt::join(in(scene), ", ")); },
            [](Scene& scene, const std::string& text, std::string_view) {
              in(scene).clear();
              for (const std::string_view line : split(text, ','))
                in(scene).insert(*parse_number<int>(trim(line)));
            }};
  }

 private:
  using Form = SceneOption::Form;

  template <class AnyScene>
  static auto& in(AnyScene& scene) {
    return (scene.*....*path);
  }

  static std::string get_number(const Scene& scene) {
    if constexpr (requires { *in(scene); }) {
      return in(scene) ? fmt::to_string(*in(scene)) : "";
    } else {
      return fmt::to_string(in(scene));
    }
  }
  template <class Number>
  static void set_number(Scene& scene, const std::string& text, std::string_view /*called*/) {
    in(scene) = *parse_number<Number>(text);
  }
};

}  // namespace warpscope
