#pragma once

#include "deck/opm/source.hpp"

namespace Opm {
class ParserKeyword;
}

namespace porograph::deck {

/// Whether opm-common has heard of a keyword.
bool is_known(const std::string& keyword);

/// Passes the data of a keyword that is not used, and the block that it may open.
void skip_keyword(const std::string& keyword, Source& source);

/// Passes lines up to and including one that starts with `end`; false if the file ends first.
bool skip_block(std::string_view end, Source& source);

}  // namespace porograph::deck
