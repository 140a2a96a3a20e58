#include "core/tailor-kernel.h"

#include <stdatomic.h>

static TailorIsa
widest_supported (void)
{
#ifdef __x86_64__
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("fma")
      || !__builtin_cpu_supports ("bmi2"))
    return TAILOR_ISA_PORTABLE;

  if (__builtin_cpu_supports ("avx512vpopcntdq") && __builtin_cpu_supports ("avx512bitalg")
      && __builtin_cpu_supports ("avx512vbmi") && __builtin_cpu_supports ("avx512vbmi2")
      && __builtin_cpu_supports ("avx512vl") && __builtin_cpu_supports ("avx512dq"))
    return TAILOR_ISA_AVX512;

  return TAILOR_ISA_AVX2;
#else
  return TAILOR_ISA_PORTABLE;
#endif
}

TailorIsa
tailor_isa_get (void)
{
  static atomic_int cached = -1;
  int isa = atomic_load_explicit (&cached, memory_order_relaxed);

  if (isa < 0)
    {
      const char *cap = g_getenv ("TAILOR_ISA");
      const int widest = widest_supported ();

      for (isa = TAILOR_ISA_PORTABLE; isa < widest; isa++)
        if (g_strcmp0 (cap, tailor_isa_get_name (isa)) == 0)
          break;
      atomic_store_explicit (&cached, isa, memory_order_relaxed);
    }

  return isa;
}

const char *
tailor_isa_get_name (TailorIsa isa)
{
  static const char *const names[] = { "portable", "avx2", "avx512" };

  return names[isa];
}

double
tailor_isa_get_slowness (void)
{
  static const double slowness[] = {
    [TAILOR_ISA_PORTABLE] = 3, [TAILOR_ISA_AVX2] = 1.5, [TAILOR_ISA_AVX512] = 1
  };

  return slowness[tailor_isa_get ()];
}
