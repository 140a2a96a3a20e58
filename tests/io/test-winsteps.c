/* Winsteps control files. */

#include "core/tailor-random.h"
#include "tailor-io-testing.h"

/* A file of three items, with further @control lines and a @body below the names. */
#define FILE_WITH(control, body)                                                                   \
  "&INST\nITEM1=4\nNI=3\n" control "&END\nQ1\nQ2\nQ3\nEND NAMES\n" body
#define SCORED(control) FILE_WITH ("CODES=01\n" control, "P1 110\nP2 0 1\nP3 10\n")
#define CHOICES(control) FILE_WITH ("CODES=ABC\n" control, "P1 ABA\nP2 B C\nP3 AC\n")
#define HEADER "id,Q1,Q2,Q3\n"
#define PLAIN HEADER "P1,1,1,0\nP2,0,,1\nP3,1,0,\n"
#define BLANKS_WRONG HEADER "P1,1,1,0\nP2,0,0,1\nP3,1,0,0\n"
#define REVERSED HEADER "P1,0,0,1\nP2,1,,0\nP3,0,1,\n"
#define LAST_REVERSED HEADER "P1,1,1,1\nP2,0,,0\nP3,1,0,\n"
#define EITHER_KEY HEADER "P1,1,1,0\nP2,1,,1\nP3,1,0,\n"
#define WITHOUT_Q2 "id,Q1,Q3\nP1,1,0\nP2,0,1\nP3,1,\n"
#define ONLY_P2 HEADER "P2,0,,1\n"

static const TailorReadCase cases[] = {
  { "plain", SCORED (""), NULL, PLAIN },
  { "harmless",
    SCORED ("TITLE=\"a; b=c\" ; remark\nTFILE=*\n14.1\n*\n@SEX=$S1W1\nUDEC=2\nCUTLO=0\nPWEIGHT=\n"),
    NULL, PLAIN },
  { "id-last", "ITEM1=1\nNI=2\nNAME1=4\nCODES=ABC\nKEY=AB\n&END\nAC Ann\n", NULL,
    "id,I1,I2\nAnn,1,0\n" },
  { "wide-codes", FILE_WITH ("XWIDE=2\nCODES=\"0 1 \"\n", "P1  1 1 0\nP2 0  71\nP3  1 0\n"), NULL,
    PLAIN, "“7”" },
  { "no-code-occurs", FILE_WITH ("CODES=AB\n", "P1 110\n"), NULL, NULL, "No answer is among" },
  { "missing-scored", SCORED ("MISSCORE=0\n"), NULL, BLANKS_WRONG, "MISSCORE=" },
  { "missing-left", SCORED ("MISSING-SCORED=-1\n"), NULL, PLAIN },
  { "abbreviated", SCORED ("missc = 0\n"), NULL, BLANKS_WRONG },
  { "abbreviated-too-far", SCORED ("IDE=2\n"), NULL, NULL, "“IDE”" },

  { "key", CHOICES ("KEY1=ABC\n"), NULL, PLAIN },
  { "key-continued", CHOICES ("KEY1=A+ ; first\n +B+\n+C\n"), NULL, PLAIN },
  { "key-run-on", CHOICES ("KEY1=AB\nC\n"), NULL, NULL, "Row 6" },
  { "key-short", CHOICES ("KEY1=AB\n"), NULL, NULL, "KEY1= is 2" },
  { "key-no-code", CHOICES ("KEY1=ABD\n"), NULL, NULL, "item 3 the key “D”" },
  { "key-and-blanks", CHOICES ("KEY1=ABC\nMISSCORE=0\n"), NULL, BLANKS_WRONG },
  { "key-replaced", CHOICES ("KEY1=CCC\n"), "key=A,B,C", PLAIN },
  { "key-missing-code", FILE_WITH ("CODES=0123\nKEY1=123\n", "P1 121\nP2 203\nP3 130\n"),
    "missing-codes=0", PLAIN },
  { "second-key", CHOICES ("KEY1=ABC\nKEY2=B**\n"), NULL, EITHER_KEY, "--partial-credit wrong" },
  { "second-key-higher", CHOICES ("KEY1=ABC\nKEY2=B**\n"), "partial-credit=wrong",
    HEADER "P1,0,1,0\nP2,1,,1\nP3,0,0,\n" },
  { "second-key-equal", CHOICES ("KEY1=ABC\nKEY2=B**\nKEYSCR=11\n"), "partial-credit=wrong",
    EITHER_KEY },
  { "key-before-names",
    "ITEM1=4\nNI=3\nCODES=ABC\nKEYFROM=1\n&END\nKEY1=ABC\nQ1\nQ2\nQ3\nEND LABELS\nP1 ABA\nP2 B "
    "C\nP3 AC\n",
    NULL, PLAIN },
  { "key-among-data", FILE_WITH ("CODES=ABC\nKEYFORM=1\n", "K  ABC\nP1 ABA\nP2 B C\nP3 AC\n"), NULL,
    PLAIN },

  { "new-scores", SCORED ("NEWSCORE=10\n"), NULL, REVERSED },
  { "new-scores-replaced", SCORED ("NEWSCORE=10\n"), "correct=0", REVERSED },
  { "new-scores-for-some", SCORED ("NEWSCORE=10\nRESCORE=001\n"), NULL, LAST_REVERSED },
  { "new-scores-missing", FILE_WITH ("CODES=YNX\nNEWSCORE=10*\n", "P1 YYN\nP2 NXY\nP3 YNX\n"), NULL,
    PLAIN },
  { "item-values", SCORED ("IREFER=AAb\nIVALUEB=10\n"), NULL, LAST_REVERSED },
  { "item-values-listed", SCORED ("IREFER=*\n1-2 A\n3 B\n*\nIVALUEA=01\nIVALUEB=10\n"), NULL,
    LAST_REVERSED },
  { "item-values-alone", SCORED ("IVALUEB=10\n"), NULL, NULL, "IREFER=" },
  { "two-scorings", CHOICES ("KEY1=ABC\nNEWSCORE=100\n"), NULL, NULL, "more than one way" },

  { "delete-item", SCORED ("IDELETE=2\n"), NULL, WITHOUT_Q2, "1 item was left out" },
  { "delete-listed", SCORED ("IDFILE=*\n1-3\n+1\n+3 ; sound\n*\n"), NULL, WITHOUT_Q2 },
  { "delete-persons", SCORED ("PDELETE=1, 3-9\n"), NULL, ONLY_P2, "2 persons" },
  { "delete-all-but", SCORED ("PDELETE=+2\n"), NULL, ONLY_P2 },
  { "delete-twice", SCORED ("PDELETE=1\nPDELETE=3\n"), NULL, NULL, "Row 6" },
  { "delete-by-file", SCORED ("IDFILE=2.txt\n"), NULL, NULL, "--ignore IDFILE" },
  { "select", SCORED ("PSELECT=?2\n"), NULL, ONLY_P2 },

  { "weights", SCORED ("IWEIGHT=*\n1 2\n*\n"), NULL, NULL, "--ignore IWEIGHT" },
  { "switch-on", SCORED ("CUTLO=-2\n"), NULL, NULL, "--ignore CUTLO" },
  { "data-elsewhere", SCORED ("DATA=quiz.dat\n"), NULL, NULL, "DATA=" },
  { "two-on-a-line", FILE_WITH ("CODES=01 MISSCORE=0\n", "P1 110\n"), NULL, NULL, "Row 4" },
  { "open-list", SCORED ("TFILE=*\n14\n"), NULL, NULL, "never closed" },
  { "names-listed", "ITEM1=4\nNI=2\nILFILE=*\nAdd\nHalve\n*\n&END\nP1 10\n", NULL,
    "id,Add,Halve\nP1,1,0\n" },
  { "names-unended", "ITEM1=4\nNI=2\n&END\nQ1\nQ2\nP1 10\n", NULL, NULL, "END NAMES" },
};

enum
{
  N_PERSONS = 12,
  N_ITEMS = 9,
  N_CHOICES = 4,
};

/* Appends the letter of @choice, or blanks for N_CHOICES, at either side of a field of @width. */
static void
append_choice (GString *text, guint choice, int width, TailorRandom *random)
{
  g_string_append_printf (text, "%*c", tailor_random_below (random, 2) == 0 ? width : -width,
                          choice < N_CHOICES ? 'A' + choice : ' ');
}

/* However the fields are aligned, the key is continued and entries are deleted, the file reads as
 * the answers that it was written from. */
static void
check_random_file (TailorRandom *random)
{
  const int width = 1 + tailor_random_below (random, 3);
  const guint deleted_item = tailor_random_below (random, N_ITEMS);
  const guint deleted_person = tailor_random_below (random, N_PERSONS);
  const gboolean blanks_are_wrong = tailor_random_below (random, 2);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) clean = g_string_new ("id");
  g_autoptr (GBytes) bytes = NULL;
  guint keys[N_ITEMS];

  g_string_printf (text, "ITEM1=5\nNI=%d\nXWIDE=%d\nMISSCORE=%d\nIDELETE=%u\nPDELETE=%u\nCODES=\"",
                   N_ITEMS, width, blanks_are_wrong ? 0 : -1, deleted_item + 1, deleted_person + 1);
  for (guint choice = 0; choice < N_CHOICES; choice++)
    append_choice (text, choice, width, random);
  g_string_append (text, "\"\nKEY1=\"");
  for (guint j = 0; j < N_ITEMS; j++)
    {
      keys[j] = tailor_random_below (random, N_CHOICES);
      append_choice (text, keys[j], width, random);
      if (tailor_random_below (random, 4) == 0)
        g_string_append (text, "\"+\n+\"");
      if (j != deleted_item)
        g_string_append_printf (clean, ",I%u", j + 1);
    }
  g_string_append (text, "\"\n&END\n");

  for (guint i = 0; i < N_PERSONS; i++)
    {
      g_autoptr (GString) row = g_string_new (NULL);

      g_string_append_printf (text, "P%-3u", i + 1);
      for (guint j = 0; j < N_ITEMS; j++)
        {
          const guint choice = tailor_random_below (random, N_CHOICES + 1);
          const gboolean is_missing = choice == N_CHOICES && !blanks_are_wrong;

          append_choice (text, choice, width, random);
          if (j != deleted_item)
            g_string_append (row, is_missing ? "," : choice == keys[j] ? ",1" : ",0");
        }
      g_string_append_c (text, '\n');
      if (i != deleted_person)
        g_string_append_printf (clean, "\nP%u%s", i + 1, row->str);
    }
  g_string_append_c (clean, '\n');

  bytes = g_bytes_new (text->str, text->len);
  tailor_test_read_bytes (bytes, &(TailorReadCase){ .expected = clean->str });
}

static void
test_random_files (void)
{
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (guint i = 0; i < 100; i++)
    check_random_file (&random);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/Winsteps", cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/Tailor/Winsteps/random-files", test_random_files);

  return g_test_run ();
}
