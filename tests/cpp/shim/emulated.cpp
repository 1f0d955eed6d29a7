// A driver on the shim says that it is emulated, however it was started, and so gives no times.
#include <cstdlib>

[[gnu::constructor(101)]] static void mark_as_emulated() { setenv("ABEBENCH_EMULATED", "yes", 1); }
