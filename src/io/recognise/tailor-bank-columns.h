/* Which columns of a table are an item bank's parameters, as the usual programs name them. */

#pragma once

#include "io/recognise/tailor-columns.h"

/* With these the logit of an item is a (θ − b), or a θ + d. */
typedef enum
{
  TAILOR_BANK_SLOPE,
  TAILOR_BANK_LOCATION, /* In the form that TailorBankColumns says. */
  TAILOR_BANK_GUESSING,
  TAILOR_BANK_CEILING,
  TAILOR_BANK_SCALING,
  TAILOR_N_BANK_PARAMETERS,
} TailorBankParameter;

/* How a column states its parameter. */
typedef enum
{
  TAILOR_BANK_PLAIN,
  TAILOR_BANK_INTERCEPT,         /* A location, as d. With a slope of 1 it is the easiness. */
  TAILOR_BANK_NEGATED_INTERCEPT, /* A location, as −d. */
  TAILOR_BANK_SHARE,             /* A location, as the share of right answers. */
  TAILOR_BANK_LOGIT,             /* An asymptote, as its logit. */
} TailorBankForm;

/* Each column is TAILOR_NO_COLUMN where there is none. */
typedef struct
{
  gsize label;
  gsize columns[TAILOR_N_BANK_PARAMETERS];
  TailorBankForm forms[TAILOR_N_BANK_PARAMETERS];
  gboolean is_unnamed;  /* The columns were taken by their order. */
  gboolean is_numbered; /* They are PAR1, PAR2, …, and each row has as many as its model needs. */
  gboolean is_rasch;    /* A Rasch program's table, whose other figures are statistics of fit. */
} TailorBankColumns;

/* Passes over the columns that are named in @ignored (nullable). */
void tailor_bank_columns_find (TailorBankColumns *self,
                               const TailorFrame *frame,
                               const char *const *ignored);
/* Whether @column is the labels or a parameter. */
gboolean tailor_bank_columns_uses (const TailorBankColumns *self, gsize column);
/* Fails or asks if one of the other columns could change what the parameters mean. */
gboolean tailor_bank_columns_check_others (const TailorBankColumns *self,
                                           const TailorFrame *frame,
                                           TailorReading *reading,
                                           GError **error);
/* Fails because of the thresholds or points at @place, a column or a cell. Returns FALSE. */
gboolean tailor_bank_refuse_categories (const char *place, GError **error);
/* Whether @name is that of a parameter, in any of the programs. */
gboolean tailor_bank_name_is_parameter (const char *name);

/* What the numbers in a column are like. */
typedef struct
{
  gsize n;
  gsize n_zeros;
  double least; /* Both are NAN where n is 0. */
  double most;
  gboolean has_fractions;
} TailorNumberRange;

/* Looks at as many rows as a bank can have. @column may be TAILOR_NO_COLUMN. */
TailorNumberRange tailor_bank_survey (const TailorFrame *frame, gsize column);
/* The number in a row of the body, or NAN. */
double tailor_bank_get_number (const TailorFrame *frame, gsize row, gsize column);
