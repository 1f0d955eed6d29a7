// Checks typed or pasted text for characters that are invisible, or that look like other ones.
#pragma once

#include <string>
#include <string_view>

namespace abebench::policy {

// Outside double quotes, a no-break space becomes a space, and a character that would silently
// become part of a name is refused: InvalidArgument names it, after `subject` and its column.
std::string as_meant(std::string_view subject, std::string_view typed);

}  // namespace abebench::policy
