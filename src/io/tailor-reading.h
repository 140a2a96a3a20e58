/* One attempt at reading a table: its choices, and what it has to tell the user. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-note.h"
#include "io/tailor-import-settings.h"
#include "io/tailor-preview.h"

typedef struct
{
  const TailorSettings *settings;
  TailorContext *context;
  GPtrArray *notes;         /* Owned: of TailorNote. */
  TailorPreview *preview;   /* Owned. */
  GStringChunk *scratch;    /* Owned: the parts of messages. */
  GPtrArray *offer_lists;   /* Owned: of TailorOffers, from tailor_reading_list_offers(). */
  gboolean formats_numbers; /* A workbook's numbers are wanted as its sheets show them. */
  int lowest_rating;        /* The number that was found to earn no points. */
} TailorReading;

TailorReading *tailor_reading_new (const TailorSettings *settings, TailorContext *context);
void tailor_reading_free (TailorReading *self);

/* Returns: (transfer none) (nullable): the setting @name, or NULL where it is unset or empty. */
const char *tailor_reading_get (const TailorReading *self, const char *name);
/* Returns: (transfer full): the entries of the comma list @name. */
GStrv tailor_reading_get_list (const TailorReading *self, const char *name);

/* Returns: (transfer none): the new note, of the lowest severity. */
TailorNote *tailor_reading_note (TailorReading *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* The same for a judgement that the user should check: a warning, for which the window opens the
 * import dialog. */
TailorNote *tailor_reading_warn (TailorReading *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Fails with TAILOR_ERROR_AMBIGUOUS, and offers @setting, whose value the user must supply. Further
 * remedies can follow through tailor_error_offer(). Returns FALSE. */
gboolean tailor_reading_ask (TailorReading *self,
                             const char *setting,
                             GError **error,
                             const char *format,
                             ...) G_GNUC_PRINTF (4, 5);
/* The same, with a copy of @offers, of which there is at least one. In the import dialog, each that
 * has a value is a button. */
gboolean tailor_reading_ask_among (TailorReading *self,
                                   const TailorOffers *offers,
                                   GError **error,
                                   const char *format,
                                   ...) G_GNUC_PRINTF (4, 5);
/* Returns: (transfer none): a list of offers that lasts as long as @self. The arguments are pairs
 * of a setting and a value (nullable), and then NULL. */
TailorOffers *tailor_reading_list_offers (TailorReading *self, ...) G_GNUC_NULL_TERMINATED;
/* Fails with TAILOR_ERROR_INPUT. Returns FALSE. */
gboolean tailor_input_error (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* For messages. Both return (transfer none) valid UTF-8 in quotation marks, cut short if long. */
const char *tailor_reading_quote (TailorReading *self, const char *text);
const char *tailor_reading_quote_all (TailorReading *self, const GPtrArray *texts);

/* Adds @entry to a comma list, with a backslash before each comma or backslash in it. */
void tailor_list_append (GString *list, const char *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorReading, tailor_reading_free)
