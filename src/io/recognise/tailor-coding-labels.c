/* The value labels of SPSS, Stata and SAS. A label is followed, or is known to say nothing, or is
 * asked about: 0 may well be labelled "right" in a language that is not listed here. */

#include "io/recognise/tailor-coding-private.h"

typedef enum
{
  SENSE_NONE, /* No label, or one that repeats the number. */
  SENSE_UNKNOWN,
  SENSE_MISSING,
  SENSE_WRONG,
  SENSE_PARTIAL,
  SENSE_RIGHT,
  SENSE_STARRED, /* The right choice among others, as TIMSS and PIRLS mark it. */
} Sense;

static const char right_words[] =
    "correct correctly right solved pass passed success credit richtig korrekt gelöst "
    "correcto correcta acierto correto correta certo corretto corretta giusto juste correcte "
    "goed juist rätt riktig rigtig rigtigt";
static const char wrong_words[] =
    "incorrect incorrectly wrong unsolved fail failed error falsch inkorrekt ungelöst "
    "incorrecto incorrecta incorreto incorreta errado errato errata sbagliato faux incorrecte "
    "fout onjuist fel feil forkert";
static const char partial_words[] =
    "partial partially partly half teilweise teilrichtig parcial parcialmente partiel "
    "partiellement parziale parzialmente gedeeltelijk deels delvis";
static const char negations[] = "no not non nicht kein keine niet pas zero";
static const char missing_words[] =
    "missing omit omitted skipped blank unanswered invalid fehlend fehlt ausgelassen "
    "ungültig manquant omitido perdido";
/* These mean a missing answer after a negation, as in "not reached". */
static const char presence_words[] =
    "reached administered applicable presented attempted answered answer response "
    "bearbeitet erreicht vorgelegt beantwortet antwort angabe";
static const char number_words[] = "point points pt pts mark marks score code punkt punkte";

/* Whether @label is @number again, as "1" and "Score 1" are, or the usual word for 0 or 1. */
static gboolean
repeats_number (const char *label, double number)
{
  const char *digits = strpbrk (label, "0123456789");

  if (digits != NULL)
    return g_ascii_strtod (digits, NULL) == number
           && (tailor_name_has (label, number_words)
               || tailor_cell_classify (label).kind == TAILOR_CELL_NUMBER);

  return (number == 1 && tailor_name_is (label, "yes true ja wahr oui vrai si sí sim"))
         || (number == 0 && tailor_name_is (label, "no false nein non nee"));
}

static Sense
read_sense (const Value *value)
{
  const char *label = value->label;
  gboolean negated;

  if (label == NULL || *label == '\0')
    return SENSE_NONE;
  if (g_str_has_suffix (label, "*"))
    return SENSE_STARRED;

  negated = tailor_name_has (label, negations);
  if (tailor_name_has (label, partial_words))
    return SENSE_PARTIAL;
  if (tailor_name_has (label, wrong_words))
    return negated ? SENSE_UNKNOWN : SENSE_WRONG;
  if (tailor_name_has (label, right_words))
    return negated ? SENSE_WRONG : SENSE_RIGHT;
  if (tailor_name_has (label, missing_words)
      || (negated && tailor_name_has (label, presence_words)))
    return SENSE_MISSING;

  return repeats_number (label, value->cell.number) ? SENSE_NONE : SENSE_UNKNOWN;
}

/* Whether the numbers are points as they stand: wrong is 0, and right is one number above every
 * partial one. @full_marks gets that number, or NAN. */
static gboolean
are_points (const Decision *item, const Sense *senses, double *full_marks)
{
  double highest_partial = 0;

  *full_marks = NAN;
  for (const Value *value = item->values; value < item->end; value++)
    {
      const Sense sense = senses[value - item->values];
      const double number = value->cell.number;

      if (sense == SENSE_STARRED || (sense == SENSE_WRONG && number != 0)
          || (sense >= SENSE_PARTIAL && !(number > 0))
          || (sense == SENSE_RIGHT && !isnan (*full_marks)))
        return FALSE;
      if (sense == SENSE_RIGHT)
        *full_marks = number;
      if (sense == SENSE_PARTIAL)
        highest_partial = number;
    }

  return highest_partial == 0 || *full_marks > highest_partial;
}

/* The labels alone give the points: none, 1 for partial credit, and full marks. */
static void
follow_senses (const Decision *item, const Sense *senses)
{
  gboolean has_star = FALSE;

  for (const Value *value = item->values; value < item->end; value++)
    has_star |= senses[value - item->values] == SENSE_STARRED;
  item->values->item->has_starred_choice = has_star;

  for (Value *value = item->values; value < item->end; value++)
    {
      const Sense sense = senses[value - item->values];

      if (!is_open (value))
        continue;
      if (sense >= SENSE_RIGHT)
        value->points = FULL_MARKS;
      else if (sense == SENSE_PARTIAL)
        {
          value->points = 1;
          value->item->full_marks = 2;
        }
      else if (sense == SENSE_WRONG || (has_star && value->label != NULL))
        value->points = 0;
      else if (!tailor_number_is_missing_code (value->cell.number))
        value->doubt = DOUBT_CODE;
    }
}

/* Without a label that is understood, nothing says whether 0 or 1 is the right answer. Other
 * numbers lead to a question of their own. */
static void
doubt_binary_labels (const Decision *item, const Sense *senses)
{
  gboolean has_unknown = FALSE;

  for (const Value *value = item->values; value < item->end; value++)
    {
      const Sense sense = senses[value - item->values];

      if (sense >= SENSE_WRONG
          || (is_open (value) && value->cell.number > 1
              && !tailor_coding_could_be_missing_code (value->cell.number)))
        return;
      has_unknown |= sense == SENSE_UNKNOWN && tailor_cell_is_binary (value->cell);
    }

  for (Value *value = item->values; value < item->end && has_unknown; value++)
    if (is_open (value) && tailor_cell_is_binary (value->cell))
      value->doubt = DOUBT_LABEL;
}

void
tailor_coding_apply_labels (const Decision *item, gboolean only_missing)
{
  TailorCoding *coding = item->values->item;
  Sense senses[TAILOR_N_CODES] = { SENSE_NONE };
  double full_marks;

  for (Value *value = item->values; value < item->end; value++)
    if (is_open (value))
      {
        senses[value - item->values] = read_sense (value);
        value->is_missing = senses[value - item->values] == SENSE_MISSING;
      }
  if (only_missing)
    return;

  if (!are_points (item, senses, &full_marks))
    follow_senses (item, senses);
  else if (isnan (coding->maximum))
    {
      coding->maximum = full_marks;
      doubt_binary_labels (item, senses);
    }
}
