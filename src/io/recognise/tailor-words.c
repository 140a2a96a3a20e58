#include "io/recognise/tailor-words.h"

#include <math.h>
#include <string.h>

#include "io/tailor-number.h"

#define MAX_WORD 32
#define OUT_OF " / "

static const char missing_words[] = "na n/a n.a. nan null none nil <na> #n/a #na #nv #null! \\n "
                                    "missing omit omitted skipped blank -- – —";
static const char right_words[] =
    "true correct right wahr vrai verdadero verdadeiro vero waar richtig";
static const char wrong_words[] = "false incorrect wrong falsch faux falso onwaar";

/* What is no item even if it holds 0 and 1. */
static const char covariate_words[] =
    "total totals sex gender female male geschlecht sexe sexo passed pass failed fail bestanden "
    "group grp treatment treated treat condition cov covariate dif focal minority race ethnicity "
    "hispanic ell esl iep frl ses cohort booklet consent completed finished flag flagged excluded "
    "attempt";
/* What is no item unless it holds 0 and 1. */
static const char background_words[] =
    "age alter school class teacher grade form version site country region language wave year "
    "weight date time duration timestamp rt started state status email name sum mean average "
    "percent pct result rank theta ability comment comments note notes";
static const char total_names[] =
    "score rawscore sumscore testscore points marks mark grade result correct ncorrect "
    "numbercorrect age school class form version wave";

static gboolean
list_has (const char *list, const char *word, gsize length)
{
  for (const char *at = list; *at != '\0'; at += *at == ' ')
    {
      const char *start = at;

      while (*at != ' ' && *at != '\0')
        at++;
      if ((gsize) (at - start) == length && g_ascii_strncasecmp (start, word, length) == 0)
        return TRUE;
    }

  return FALSE;
}

double
tailor_cell_parse_maximum (const char *text)
{
  const char *slash = strstr (text, OUT_OF);

  return slash != NULL && tailor_cell_classify (text).kind == TAILOR_CELL_NUMBER
             ? tailor_number_parse (slash + strlen (OUT_OF))
             : NAN;
}

/* "1.00 / 2" is the number 1. A question that is not graded has "-- / 2", or is out of 0. */
static TailorCellValue
classify_points (const char *text, const char *slash)
{
  g_autofree char *points = g_strndup (text, slash - text);
  const double maximum = tailor_number_parse (slash + strlen (OUT_OF));
  const TailorCellValue cell = tailor_cell_classify (points);

  if (!(maximum >= 0) || cell.kind > TAILOR_CELL_NUMBER)
    return (TailorCellValue){ TAILOR_CELL_WORD, NAN };

  return maximum > 0 ? cell : (TailorCellValue){ TAILOR_CELL_MISSING, NAN };
}

TailorCellValue
tailor_cell_classify (const char *text)
{
  const gsize length = strlen (text);
  double number;

  if (length == 1 && g_ascii_isdigit (*text))
    return (TailorCellValue){ TAILOR_CELL_NUMBER, *text - '0' };
  if (length <= 1)
    return (TailorCellValue){ strchr (".-*?_", *text) != NULL ? TAILOR_CELL_MISSING
                                                              : TAILOR_CELL_LETTER,
                              NAN };

  number = tailor_number_parse (text);
  if (!isnan (number))
    return (TailorCellValue){ TAILOR_CELL_NUMBER, number };
  if (strstr (text, OUT_OF) != NULL)
    return classify_points (text, strstr (text, OUT_OF));
  /* Stata and SAS write their kinds of missing as .a to .z. */
  if (list_has (missing_words, text, length)
      || (length == 2 && text[0] == '.' && g_ascii_isalpha (text[1])))
    return (TailorCellValue){ TAILOR_CELL_MISSING, NAN };
  if (list_has (right_words, text, length))
    return (TailorCellValue){ TAILOR_CELL_TRUTH, 1 };
  if (list_has (wrong_words, text, length))
    return (TailorCellValue){ TAILOR_CELL_TRUTH, 0 };

  return (TailorCellValue){ TAILOR_CELL_WORD, NAN };
}

gboolean
tailor_cell_equal (const char *a, const char *b)
{
  return g_ascii_strcasecmp (a, b) == 0 || tailor_number_parse (a) == tailor_number_parse (b);
}

gboolean
tailor_number_is_missing_code (double number)
{
  const double size = fabs (number);

  return size == 9 || size == 99 || size == 999 || size == 9999 || size == 99999;
}

static gboolean
is_letter (char byte)
{
  return g_ascii_isalpha (byte) || (gint8) byte < 0;
}

gboolean
tailor_name_is (const char *name, const char *list)
{
  char word[MAX_WORD];
  gsize length = 0;

  for (; *name != '\0' && length < MAX_WORD; name++)
    if (is_letter (*name) || g_ascii_isdigit (*name))
      word[length++] = *name;

  return length > 0 && list_has (list, word, length);
}

gboolean
tailor_name_has (const char *name, const char *list)
{
  for (const char *at = name; *at != '\0';)
    {
      const char *start = at++;

      if (!is_letter (*start))
        continue;
      while (is_letter (*at) && !(g_ascii_isupper (*at) && g_ascii_islower (at[-1])))
        at++;
      if (list_has (list, start, at - start))
        return TRUE;
    }

  return FALSE;
}

char *
tailor_name_dup_stem (const char *name)
{
  GString *stem = g_string_new (NULL);

  for (const char *at = name; *at != '\0'; at++)
    {
      const gboolean after_number = stem->len > 0 && stem->str[stem->len - 1] == '#';

      if (g_ascii_isdigit (*at))
        g_string_append (stem, after_number ? "" : "#");
      else if (!(after_number && g_ascii_isalpha (*at) && at[1] == '\0'))
        g_string_append_c (stem, g_ascii_tolower (*at));
    }

  return g_string_free (stem, FALSE);
}

guint
tailor_name_rank_as_id (const char *name)
{
  if (tailor_name_is (name, "id pid sid uid personid studentid subjectid examineeid candidateid "
                            "userid respondentid participantid caseid idnumber idstud learnerid"))
    return 3;
  if (tailor_name_is (name, "person student subject subj examinee candidate respondent participant "
                            "pupil learner user username testee testtaker case")
      || (tailor_name_has (name, "id")
          && !tailor_name_has (
              name, "school class teacher group form booklet site test item question country")))
    return 2;

  return tailor_name_has (name, "name person student examinee candidate email");
}

gboolean
tailor_name_is_item (const char *name)
{
  return tailor_name_is (
      name, "item items itemid itemname itemno itemnr itemnumber itemlabel itemcode question "
            "questionid questionname questionnumber qid variable problem problemid task taskid "
            "exercise exerciseid");
}

gboolean
tailor_name_is_key (const char *name)
{
  return tailor_name_is (name, "key keys answerkey scoringkey correctanswer correctanswers "
                               "correctresponse rightanswer solution");
}

gboolean
tailor_name_is_covariate (const char *name)
{
  return tailor_name_has (name, covariate_words) || tailor_name_is_weight (name);
}

gboolean
tailor_name_is_weight (const char *name)
{
  return tailor_name_has (
      name, "wgt rwgt repwgt repwt repweight replicate rw brr jkrep jkzone fstr fsturwt");
}

gboolean
tailor_name_is_background (const char *name)
{
  return tailor_name_has (name, background_words);
}

gboolean
tailor_name_is_total (const char *name)
{
  return tailor_name_is (name, total_names);
}

gboolean
tailor_name_is_version (const char *name)
{
  return tailor_name_has (name, "version form variant booklet");
}

TailorColumnPart
tailor_name_get_part (const char *name)
{
  const gboolean names_answer =
      tailor_name_has (name, "answer answers ans response responses resp choice option selected "
                             "stu raw antwort réponse respuesta");

  if (tailor_name_has (name, "key solution")
      || (names_answer && tailor_name_has (name, "correct right richtige")))
    return TAILOR_PART_KEY;
  if (tailor_name_has (name,
                       "time rt seconds duration latency feedback comment comments seen visits "
                       "visited click clicks submit flag flagged confidence status type id"))
    return TAILOR_PART_DETAIL;
  if (tailor_name_has (name, "possible max maximum available worth weight"))
    return TAILOR_PART_MAXIMUM;
  if (tailor_name_has (name, "score scores scored point points pts mark marks credit credits "
                             "correct corr iscorrect solved earned acc accuracy "
                             "punkte punktzahl bewertung puntuación puntos pontuação punteggio"))
    return TAILOR_PART_SCORE;
  if (names_answer)
    return TAILOR_PART_ANSWER;

  return tailor_name_is (name, "question questiontext frage pregunta") ? TAILOR_PART_QUESTION
                                                                       : TAILOR_PART_OTHER;
}

double
tailor_name_parse_maximum (const char *name)
{
  const char *slash = g_strrstr (name, " /");
  const char *bracket = strrchr (name, '(');
  g_autofree char *number = NULL;

  if (slash != NULL)
    number = g_strdup (slash + 2);
  else if (bracket != NULL && tailor_name_has (bracket, "pt pts point points mark marks"))
    number = g_strndup (bracket + 1, strspn (bracket + 1, "0123456789.,"));

  return number != NULL && tailor_number_parse (g_strstrip (number)) > 0
             ? tailor_number_parse (number)
             : NAN;
}
