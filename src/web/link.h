#pragma once

#include "resources/resources.h"
#include "scene/arrangement.h"

/// The scene in an address's fragment: what differs from the page's own, under the options' names.
namespace warpscope::web {

using Link = std::map<std::string, std::string>;

/// What a page says of a program's launch whose data it does not carry.
Message why_launch_is_missing();

Link link_between(Resources& resources, const Arrangement& base, const Arrangement& shown);
/// Fails for a key or a value that it does not know.
Arrangement follow_link(Resources& resources, Arrangement base, Link link);

}  // namespace warpscope::web
