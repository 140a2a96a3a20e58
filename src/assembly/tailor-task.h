/* What is to be assembled, and the forms that come of it. */

#pragma once

#include "assembly/tailor-aim.h"
#include "assembly/tailor-rules.h"
#include "core/tailor-random.h"

#define TAILOR_MAX_FORMS 50

/* It borrows its members. */
typedef struct
{
  const TailorRules *rules; /* Every form meets them all. */
  const TailorAim *aim;     /* (nullable) where only the rules are in question. */
  gsize n_forms;
  gsize overlap; /* The most items that two forms may share, apart from pinned ones. */
  /* Limits on the length beside those in the rules. A @most of 0 is none. */
  gsize least;
  gsize most;
  double effort; /* The length of the search, of which 1 is usual. */
  TailorSeed seed;
} TailorAssemblyTask;
