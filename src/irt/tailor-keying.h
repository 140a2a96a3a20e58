/* How the ratings of a file became the points that a bank's items describe: which items were
 * reversed, and which rating earned no points. Both are attributes of the items, so they stay with
 * the bank in files, projects and selections. */

#pragma once

#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

#define TAILOR_REVERSED_ATTRIBUTE "reversed"
#define TAILOR_LOWEST_ATTRIBUTE "lowest_rating"

/* The attributes that say how a bank was made, and not what its items are about. Ends with NULL. */
extern const char *const tailor_calibration_attributes[];

/* How one item's ratings were read. */
typedef struct
{
  gboolean is_known;
  gboolean is_reversed;
  double lowest_rating; /* NAN if it is not known. */
} TailorItemKey;

TailorItemKey
tailor_item_key_of_answers (const TailorAnswers *answers, gsize item, int lowest_rating);
TailorItemKey tailor_item_key_of_bank (const TailorBank *bank, gsize item);

/* Notes the @keys of its items in @bank, if any is known. */
void tailor_keying_store_keys (TailorBank *bank, const TailorItemKey *keys);
/* Notes in @bank how @answers, which have its items, were read. It notes nothing without points. */
void tailor_keying_store (TailorBank *bank, const TailorAnswers *answers, int lowest_rating);
gboolean tailor_keying_is_reversed (const TailorBank *bank, gsize item);
/* NAN if the bank does not say. */
double tailor_keying_get_lowest (const TailorBank *bank, gsize item);

/* Whether @item falls with ability because it is worded the other way round: it has points and a
 * clearly negative slope, in a bank of ratings that does not say which were reversed. */
gboolean tailor_keying_is_falling (const TailorBank *bank, gsize item);
/* Returns: (transfer full): @bank with the items marked in @turned describing their reversed
 * points. That is the same model: the slopes change sign, and the thresholds their order. */
TailorBank *tailor_keying_turn (const TailorBank *bank, const guint8 *turned);
/* Returns: (transfer full): @bank with its falling items turned, where @answers (nullable) have
 * them reversed. */
TailorBank *tailor_keying_follow (const TailorBank *bank, const TailorAnswers *answers);

/* How much better one set of reversed items fits than another. */
typedef struct
{
  double log_ratio; /* Of the marginal likelihoods of a sample of the persons. */
  double z;         /* That sum over the root of the persons' squares, so at most √persons. */
} TailorKeyingEvidence;

/* Compares @answers as they are with the same after reversing the items marked in @turned. A
 * positive result favours reversing. @bank has the answers' items, with their full points or
 * without parameters. */
TailorKeyingEvidence
tailor_keying_weigh (const TailorBank *bank, const TailorAnswers *answers, const guint8 *turned);
