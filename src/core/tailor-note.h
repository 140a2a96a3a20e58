/* Notes: what a reading or a job tells the user beside its result. */

#pragma once

#include "core/tailor-offers.h"

/* The values are stored in projects: add new ones at the end. */
typedef enum
{
  TAILOR_NOTE_INFO,    /* What was done, assumed or left out. */
  TAILOR_NOTE_WARNING, /* Something that the user should look at before relying on the result. */
  TAILOR_N_NOTE_SEVERITIES,
} TailorSeverity;

/* Owns every member. */
typedef struct
{
  TailorSeverity severity;
  char *text; /* Whole sentences, translated and plain. It names no command-line option. */
  TailorOffers *offers; /* The settings that bear on it. */
} TailorNote;

/* Returns: (transfer full): the text and then the offers as options, for the command line. */
char *tailor_note_describe (const TailorNote *self);

/* Returns: (transfer full): an empty list of TailorNote, which owns them. */
GPtrArray *tailor_notes_new (void);
/* Both return (transfer none) the new note, so that offers can be added to it. */
TailorNote *tailor_notes_add (GPtrArray *notes, TailorSeverity severity, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
TailorNote *tailor_notes_add_valist (GPtrArray *notes,
                                     TailorSeverity severity,
                                     const char *format,
                                     va_list arguments) G_GNUC_PRINTF (3, 0);
/* Adds a copy of each note of @others. */
void tailor_notes_extend (GPtrArray *notes, const GPtrArray *others);
/* Returns: (transfer none) (nullable): the first note whose text holds @words. */
const TailorNote *tailor_notes_find (const GPtrArray *notes, const char *words);

/* Each note's severity, text and offers. */
#define TAILOR_NOTES_TYPE "a(us" TAILOR_OFFERS_TYPE ")"

/* Returns a floating variant of TAILOR_NOTES_TYPE. */
GVariant *tailor_notes_to_variant (const GPtrArray *notes);
/* Adds the notes in such a @variant. */
void tailor_notes_load_variant (GPtrArray *notes, GVariant *variant);
