package syntax

// #include <stdlib.h>
// #ifdef __GLIBC__
// #include <malloc.h>
// static void trim(void) { malloc_trim(0); }
// #else
// static void trim(void) {}
// #endif
import "C"

// longText is the size from which a parse takes some megabytes.
const longText = 32 << 10

// trim gives free C memory back to the system. Left alone, glibc keeps for each
// thread as much as its largest parse took, and in time every thread has parsed.
func trim() { C.trim() }
