/* <math.h> for kernels: inside a loop marked `#pragma omp simd`, exp and log become glibc's vector
 * functions. Those differ from the scalar ones in their last bits, so the blocks that a loop runs
 * over must not depend on the number of threads. */

#pragma once

#include <math.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
__attribute__ ((simd ("notinbranch"), const)) double exp (double);
__attribute__ ((simd ("notinbranch"), const)) double log (double);
__attribute__ ((simd ("notinbranch"), const)) float expf (float);
__attribute__ ((simd ("notinbranch"), const)) float logf (float);
#endif
