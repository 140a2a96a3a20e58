/* The choices that a file is read with. */

#pragma once

#include "core/tailor-settings.h"

typedef enum
{
  TAILOR_SEPARATOR_AUTO,
  TAILOR_SEPARATOR_TAB,
  TAILOR_SEPARATOR_SEMICOLON,
  TAILOR_SEPARATOR_BAR,
  TAILOR_SEPARATOR_COMMA,
  TAILOR_SEPARATOR_SPACES,
  TAILOR_SEPARATOR_NONE,
} TailorSeparator;

typedef enum
{
  TAILOR_PARTIAL_CREDIT_ASK,
  TAILOR_PARTIAL_CREDIT_KEEP,
  TAILOR_PARTIAL_CREDIT_WRONG,
  TAILOR_PARTIAL_CREDIT_RIGHT,
} TailorPartialCredit;

/* Which answer counts where a person answers an item twice. */
typedef enum
{
  TAILOR_REPEATS_ASK,
  TAILOR_REPEATS_FIRST,
  TAILOR_REPEATS_LAST,
} TailorRepeats;

/* What a bank's column of difficulties holds. */
typedef enum
{
  TAILOR_BANK_DIFFICULTY_AUTO,
  TAILOR_BANK_DIFFICULTY_LOGIT,
  TAILOR_BANK_DIFFICULTY_EASINESS,
  TAILOR_BANK_DIFFICULTY_SHARE,
} TailorBankDifficulty;

/* The model of a bank's items with several thresholds. */
typedef enum
{
  TAILOR_BANK_MODEL_AUTO,
  TAILOR_BANK_MODEL_PARTIAL_CREDIT,
  TAILOR_BANK_MODEL_GRADED,
} TailorBankModel;

/* Every choice of the import dialog. */
extern const TailorSettingGroup tailor_import_settings;
