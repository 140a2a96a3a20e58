/* For results that rest on a sound test: a note where a quick look at the answers finds otherwise.
 * It takes a millisecond or two, and finds only plain faults; the command `check` is thorough. */

#pragma once

#include "core/tailor-note.h"
#include "data/tailor-answers.h"

typedef enum
{
  TAILOR_FAULT_ABILITIES = 1 << 0,  /* The test measures more than one. */
  TAILOR_FAULT_DEPENDENCE = 1 << 1, /* Some items depend on each other. */
  TAILOR_FAULT_REVERSED = 1 << 2,   /* Abler persons do worse on some items. */
  TAILOR_FAULT_ANY = (1 << 3) - 1,
} TailorFaults;

/* Adds a note for each of the @wanted faults that @answers show, and returns those faults. Ask for
 * the ones that bear on your result: a method that allows for several abilities needs no word of
 * them. */
TailorFaults
tailor_quick_check_add_notes (const TailorAnswers *answers, TailorFaults wanted, GPtrArray *notes);
