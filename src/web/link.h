#pragma once

#include "resources/resources.h"
#include "scene/arrangement.h"

/// A link is a scene in the fragment of an address. It lists, under the names of the scene's
/// options, only what differs from the scene that the page was exported with.
namespace warpscope::web {

using Link = std::map<std::string, std::string>;

/// What a page says of a program's launch whose data it does not carry.
Message why_launch_is_missing();

Link link_between(Resources& resources, const Arrangement& base, const Arrangement& shown);
/// Applies `link` to `base`. Throws for an unknown key or value.
Arrangement follow_link(Resources& resources, Arrangement base, Link link);

}  // namespace warpscope::web
