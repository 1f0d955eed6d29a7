// The schemes on pairings as the driver sees them.
#pragma once

#include "driver/pairing/cpabe.h"

namespace abebench::driver {

using Waters = AbeSubject<abe::Waters>;
using Bsw = AbeSubject<abe::Bsw>;
using Fame = AbeSubject<abe::Fame>;
using FameKp = AbeSubject<abe::FameKp>;
using Fabeo = AbeSubject<abe::Fabeo>;
using FabeoKp = AbeSubject<abe::FabeoKp>;
using Rw13 = AbeSubject<abe::Rw13>;

}  // namespace abebench::driver
