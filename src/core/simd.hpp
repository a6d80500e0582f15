#pragma once

/// Compiles a function, and all that it calls inline, for AVX-512, for AVX2 with FMA and for plain
/// x86-64. The loader picks one for the processor at hand. Exceptions must not leave it: GCC 12
/// takes the dispatcher for one that cannot throw.
#if defined(__x86_64__) && !defined(__clang__)
#define POROGRAPH_KERNEL \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define POROGRAPH_KERNEL
#endif
