/* Which columns of a table are an item bank's parameters, as the usual programs name them. */

#pragma once

#include "io/recognise/tailor-bank-steps.h"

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
  TAILOR_BANK_COMPLEMENT,        /* The upper asymptote, as its distance from 1. */
  TAILOR_BANK_LOGIT,             /* An asymptote, as its logit. */
} TailorBankForm;

/* Each column is TAILOR_NO_COLUMN where there is none. */
typedef struct
{
  gsize label;
  gsize columns[TAILOR_N_BANK_PARAMETERS];
  TailorBankForm forms[TAILOR_N_BANK_PARAMETERS];
  TailorBankSteps steps;
  guint n_further; /* The slopes on further abilities: a2, a3, … */
  gsize further[TAILOR_MAX_ABILITIES];
  gboolean is_unnamed;  /* The columns were taken by their order. */
  gboolean is_numbered; /* They are PAR1, PAR2, …, and each row has as many as its model needs. */
  gboolean is_rasch;    /* A Rasch program's table, whose other figures are statistics of fit. */
} TailorBankColumns;

/* Passes over the columns that are named in @ignored (nullable). */
void tailor_bank_columns_find (TailorBankColumns *self,
                               const TailorFrame *frame,
                               const char *const *ignored);
/* Whether the logit is a θ + d. */
gboolean tailor_bank_columns_have_intercepts (const TailorBankColumns *self);
/* Whether @column is the labels or a parameter. */
gboolean
tailor_bank_columns_uses (const TailorBankColumns *self, const TailorFrame *frame, gsize column);
/* The column in use for the parameter that the unused @column is named after, if @column has as
 * good a claim; otherwise TAILOR_NO_COLUMN. */
gsize tailor_bank_columns_find_rival (const TailorBankColumns *self,
                                      const TailorFrame *frame,
                                      gsize column);

/* Returns: (transfer none): @name without the “items.” that mirt puts before it. */
const char *tailor_bank_strip_prefix (const char *name);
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
