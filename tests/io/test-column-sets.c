/* Exports that give each question several columns, and tables that only look so. */

#include "tailor-io-testing.h"

#define BODY "P1,1,0,1\nP2,0,,1\nP3,1,1,0\nP4,0,0,0\n"
#define FOUR_TIMES(rows) rows rows rows rows
#define NAMED "id,Add,Halve,Square\n" BODY

static const TailorReadCase sets[] = {
  { "suffix-and-out-of",
    "Timestamp,Username,Total score,Class,Class [Score],Class [Feedback],Add,Add [Score],Add "
    "[Feedback],Halve,Halve [Score],Halve [Feedback],Square,Square [Score],Square [Feedback]\n"
    "9:00,P1,3.00 / 4,7a,-- / 0,,five,1.00 / 1,,one,0.00 / 1,,True,2.00 / 2,\n"
    "9:01,P2,2.00 / 4,7b,-- / 0,,six,0.00 / 1,,,-- / 1,,True,2.00 / 2,\n"
    "9:02,P3,2.00 / 4,7a,-- / 0,,five,1.00 / 1,,two,1.00 / 1,,False,0.00 / 2,\n"
    "9:03,P4,0.00 / 4,7b,-- / 0,,ten,0.00 / 1,,one,0.00 / 1,,False,0.00 / 2,\n",
    NULL, NAMED, "“Add [Score]” were read" },
  { "prefix",
    "ID,Start time,Completion time,Total points,Quiz feedback,Your class,Points - Your "
    "class,Feedback - Your class,Add,Points - Add,Feedback - Add,Halve,Points - Halve,Feedback - "
    "Halve,Square,Points - Square,Feedback - Square\n"
    "P1,9:00,9:10,2,,7a,,,1,1,,0,0,,9,1,\nP2,9:01,9:12,1,,7b,,,0,0,,,,,9,1,\n"
    "P3,9:02,9:14,2,,7a,,,1,1,,1,1,,6,0,\nP4,9:03,9:16,0,,7a,,,0,0,,0,0,,6,0,\n",
    NULL, NAMED },
  { "same-question-twice", "id,Pick,Pick [Score],Pick,Pick [Score]\nP1,a,1,b,0\nP2,b,0,c,1\n", NULL,
    "id,Pick,Pick (2)\nP1,1,0\nP2,0,1\n" },
  { "numbered-with-texts",
    "Username,Question 1,Answer 1,Possible Points 1,Auto Score 1,Manual Score 1,Question 2,Answer "
    "2,Possible Points 2,Auto Score 2,Manual Score 2,Question 3,Answer 3,Possible Points 3,Auto "
    "Score 3,Manual Score 3\n"
    "P1,Add,five,1,1,,Halve,one,8,0,,Square,Because,4,,4\nP2,Add,six,1,0,,Halve,,8,,,Square,Since,"
    "4,,4\n"
    "P3,Add,five,1,1,,Halve,two,8,8,,Square,No,4,,0\nP4,Add,ten,1,0,,Halve,one,8,0,,Square,Eh,4,,"
    "0\n",
    NULL, NAMED },
  { "headed-by-points",
    "name,id,attempt,Add,1.0,Halve,2.0,Any remarks?,0.0,Square,1.0,n correct,score\n"
    "Ann,P1,1,True,1.0,one,0.0,no,0.0,True,1.0,2,2.0\nBo,P2,1,False,0.0,,,,0.0,True,1.0,1,1.0\n"
    "Cy,P3,1,True,1.0,two,2.0,,0.0,False,0.0,2,3.0\nDi,P4,1,False,0.0,one,0.0,,0.0,False,0.0,0,0."
    "0\n",
    NULL, NAMED },
  { "headed-alike",
    "id,ItemType,Add,EarnedPoints,Status,ItemType,Halve,EarnedPoints,Status,ItemType,Square,"
    "EarnedPoints,Status\n"
    "P1,choice,five,1,Graded,choice,one,0,Graded,choice,nine,1,Graded\nP2,choice,six,0,Graded,"
    "choice,,,,choice,nine,1,Graded\n"
    "P3,choice,five,1,Graded,choice,two,1,Graded,choice,six,0,Graded\nP4,choice,ten,0,Graded,"
    "choice,one,0,Graded,choice,six,0,Graded\n",
    NULL, NAMED },
  { "answers-and-keys",
    "id,Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2,Question "
    "3,Response 3,Right answer 3\n"
    "P1,Add,five,five,Halve,one,two,Square,False,False\nP2,Add,six,five,Halve,-,two,Square,False,"
    "False\n"
    "P3,Add,five,five,Halve,two,two,Square,True,False\nP4,Add,ten,five,Halve,one,two,Square,True,"
    "False\n",
    NULL, NAMED, "against the key" },
  { "other-language",
    "id,Add,Add [Note],Add [Avis],Halve,Halve [Note],Halve [Avis]\n" FOUR_TIMES (
        "P1,five,1,,one,0,\nP2,six,0,,two,1,\nP3,five,1,,two,1,\nP4,six,0,,one,0,\n"),
    "layout=wide", "id,Add,Halve\n" FOUR_TIMES ("P1,1,0\nP2,0,1\nP3,1,1\nP4,0,0\n") },
  { "field-for-the-name",
    "Timestamp,Name,Name [Score],Add,Add [Score],Halve,Halve [Score]\n9:00,Ann,-- / 0,five,1 / "
    "1,one,0 / 1\n9:01,Bo,-- / 0,six,0 / 1,two,1 / 1\n",
    NULL, "id,Add,Halve\nAnn,1,0\nBo,0,1\n" },
  { "binary-answers", "id,answer1,points1,answer2,points2\nP1,1,1,1,0\nP2,0,0,0,1\n", NULL,
    "id,points1,points2\nP1,1,0\nP2,0,1\n" },
  { "worth-beside-score", "id,Score 1,Points 1,Score 2,Points 2\nP1,7,7,0,1\nP2,0,7,1,1\n", NULL,
    "id,Score 1,Score 2\nP1,1,0\nP2,0,1\n" },
  { "pressed-keys", "id,key1,correct1,key2,correct2\nP1,f,1,j,0\nP2,j,0,f,1\n", NULL,
    "id,correct1,correct2\nP1,1,0\nP2,0,1\n" },
  { "flags", "id,Q1,Q1_seen,Q2,Q2_seen\nP1,1,1,0,1\nP2,0,1,,0\n", NULL,
    "id,Q1,Q2\nP1,1,0\nP2,0,\n" },
};

#define AS_IS(name, text)                                                                          \
  {                                                                                                \
    name, text, NULL, text                                                                         \
  }

static const TailorReadCase no_sets[] = {
  AS_IS ("subtests", "id,number1,number2,time1,time2\nP1,1,0,1,1\nP2,0,1,1,0\nP3,1,1,0,0\n"),
  AS_IS ("parts", "id,Q1a,Q1b,Q2a,Q2b\nP1,1,0,1,1\nP2,0,1,1,0\nP3,1,1,0,0\n"),
  AS_IS ("numbers-and-parts", "id,1,2a,2b,3,4a,4b,5\nP1,1,0,1,1,0,1,0\nP2,0,1,1,0,1,0,1\n"),
  AS_IS ("before-and-after",
         "id,pre_add,pre_halve,post_add,post_halve\nP1,1,0,1,1\nP2,0,1,1,0\nP3,1,1,0,0\n"),
  AS_IS ("scored-subtests",
         "id,math_score1,math_score2,read_score1,read_score2\nP1,1,0,1,1\nP2,0,1,1,0\n"),
};

/* A survey's scores, times and actions differ in one last letter. */
static void
test_letters (void)
{
  g_autoptr (GString) text = g_string_new ("id,M01Q1S,M01Q1T,M01Q1V,M02Q1S,M02Q1T,M02Q1V\n");
  g_autoptr (GString) clean = g_string_new ("id,M01Q1S,M02Q1S\n");
  g_autoptr (GBytes) bytes = NULL;

  for (guint i = 0; i < 200; i++)
    {
      g_string_append_printf (text, "P%u,%u,%u,%u,%u,%u,%u\n", i, i % 2, 900 + 7 * i, 1 + i % 3,
                              i % 3 == 0, 500 + 11 * i, 1 + i % 4);
      g_string_append_printf (clean, "P%u,%u,%u\n", i, i % 2, i % 3 == 0);
    }
  bytes = g_bytes_new (text->str, text->len);
  tailor_test_read_bytes (bytes, &(TailorReadCase){ .expected = clean->str });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/ColumnSets/set", sets, G_N_ELEMENTS (sets));
  tailor_test_add_read_cases ("/Tailor/ColumnSets/none", no_sets, G_N_ELEMENTS (no_sets));
  g_test_add_func ("/Tailor/ColumnSets/letters", test_letters);

  return g_test_run ();
}
