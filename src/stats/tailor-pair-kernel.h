#pragma once

#include "core/tailor-kernel.h"

/* The number of places at which both rows of @n_words words have a one. */
typedef gsize TailorCountBothKernel (const guint64 *a, const guint64 *b, gsize n_words);
TAILOR_KERNEL_DECLARE (TailorCountBothKernel, tailor_count_both);
