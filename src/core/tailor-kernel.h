/* Hot loops, written once and compiled for each instruction set.
 *
 * A file listed in `kernel_sources` defines its entry points as TAILOR_KERNEL (name). Its header
 * declares them with TAILOR_KERNEL_DECLARE, and a caller picks one with TAILOR_KERNEL_SELECT:
 *
 *   typedef void TailorSumKernel (const float *values, gsize n);
 *   TAILOR_KERNEL_DECLARE (TailorSumKernel, tailor_sum);
 *   TAILOR_KERNEL_SELECT (tailor_sum, tailor_isa_get ()) (values, n);
 */

#pragma once

#include <glib.h>

typedef enum
{
  TAILOR_ISA_PORTABLE,
  TAILOR_ISA_AVX2,
  TAILOR_ISA_AVX512,
} TailorIsa;

/* The widest set that this CPU runs, capped by the environment variable TAILOR_ISA
 * (portable, avx2 or avx512). Every narrower set runs too. */
TailorIsa tailor_isa_get (void);
const char *tailor_isa_get_name (TailorIsa isa);
/* Roughly how many times longer floating-point kernels take here than with AVX-512. */
double tailor_isa_get_slowness (void);

#define TAILOR_KERNEL(name) G_PASTE (name##_, TAILOR_KERNEL_SET)

#ifdef __x86_64__
#define TAILOR_KERNEL_DECLARE(Type, name) extern Type name##_portable, name##_avx2, name##_avx512
#define TAILOR_KERNEL_SELECT(name, isa)                                                            \
  ((isa) == TAILOR_ISA_AVX512 ? &name##_avx512                                                     \
   : (isa) == TAILOR_ISA_AVX2 ? &name##_avx2                                                       \
                              : &name##_portable)
#else
#define TAILOR_KERNEL_DECLARE(Type, name) extern Type name##_portable
#define TAILOR_KERNEL_SELECT(name, isa) ((void) (isa), &name##_portable)
#endif

/* The width of a register in the file being compiled, for the `vector_size` attribute. */
#if defined(__AVX512F__)
#define TAILOR_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define TAILOR_VECTOR_BYTES 32
#else
#define TAILOR_VECTOR_BYTES 16
#endif

/* Zeroed memory, aligned for the widest vector. Free it with g_aligned_free(). */
#define tailor_vector_new0(Type, n)                                                                \
  ((Type *) g_aligned_alloc0 (MAX ((gsize) (n), 1), sizeof (Type), 64))
