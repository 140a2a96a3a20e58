#pragma once

#include "core/tailor-kernel.h"
#include "core/tailor-random.h"
#include "irt/tailor-bank.h"

/* Returns a bit for each of @n_items items, at most 64, that a person at @theta passes. With no
 * @random the answers are errorless. */
typedef guint64
TailorRespondKernel (const TailorItem *items, gsize n_items, double theta, TailorRandom *random);
TAILOR_KERNEL_DECLARE (TailorRespondKernel, tailor_respond);
