/* Score tables, item banks and fixed-width text. */

#include "tailor-io-testing.h"

#define SCORES "score,count\n0,2\n1,0\n2,1500\n3,7\n"
#define BANK_HEADER "item,a,b,c,d,scaling\n"
#define TWO_PL BANK_HEADER "I1,2,-0.5,0,1,1\nI2,0.5,1.25,0,1,1\n"
#define THREE_PL BANK_HEADER "I1,2,-0.5,0.2,1,1\nI2,0.5,1.25,0.1,1,1\n"
#define FOUR_PL BANK_HEADER "I1,2,-0.5,0.2,0.9,1\nI2,0.5,1.25,0.1,1,1\n"
#define BILOG                                                                                      \
  "A TITLE\n\n   1   3   2\n   2\n"                                                                \
  "I1      TEST       1.00000   0.10000   1.00000   0.10000  -0.50000   0.10000   0.50000   "      \
  "0.10000   0.20000   0.01000\n"                                                                  \
  "I2      TEST      -0.62500   0.10000   0.25000   0.10000   1.25000   0.10000   2.00000   "      \
  "0.10000   0.10000   0.01000\n"
#define ITEMS "id,I1,I2,I3,I4,I5\n"
#define STRINGS ITEMS "P1,1,0,1,1,0\nP2,0,,1,0,1\nP10,1,1,0,0,\n"

static const TailorReadCase scores[] = {
  { "clean", SCORES, NULL, SCORES },
  { "no-header", "0 2\n1 0\n2 1500\n3 7\n", NULL, SCORES },
  { "report",
    "Form X\n\nRaw score;Frequency;Percent;Cum. "
    "freq.\n3;7;0,5;1509\n2;1.500;99,4;1502\n0;2;0,1;2\nTotal;1.509;100;\n",
    NULL, SCORES, "“Percent”" },
  { "grouped", "score,n\n0,2\n2,\"1,500\"\n3,7\n", NULL, SCORES },
  { "r-table", "\"\",\"Var1\",\"Freq\"\n\"1\",\"0\",2\n\"2\",\"2\",1500\n\"3\",\"3\",7\n", NULL,
    SCORES },
  { "weighted", "score,count\n0,1.125\n1,12.5\n2,3\n", NULL,
    "score,count\n0,1.125\n1,12.5\n2,3\n" },
  { "tiny-counts", "score,count\n0,1\n1,0\n2,1\n", NULL, "score,count\n0,1\n1,0\n2,1\n" },
  { "two-forms", "score,x,y\n0,5,2\n1,4,0\n2,3,1500\n3,2,7\n", NULL, NULL, "--value-column" },
  { "two-forms-chosen", "score,x,y\n0,5,2\n1,4,0\n2,3,1500\n3,2,7\n", "value-column=y", SCORES },
  { "formula", "score,count\n-0.25,3\n0,4\n0.75,9\n", NULL, NULL, "formula scores" },
  { "scaled", "score,count\n200,3\n210,4\n220,9\n230,5\n240,2\n", NULL, NULL, "scaled" },
  { "scaled-by-name", "scaled score,count\n1,3\n2,4\n3,9\n", NULL, NULL, "scaled" },
  { "shares", "score,count\n0,0.25\n1,0.5\n2,0.25\n", NULL, NULL, "shares" },
  { "repeat", SCORES "2,4\n", NULL, NULL, "listed twice" },
  { "negative", SCORES "4,-3\n", NULL, NULL, "Row 6, column 2" },
  { "range", "score,count\n0-4,3\n5-9,4\n", NULL, NULL, "range" },
};

static const TailorReadCase banks[] = {
  { "own", FOUR_PL "I3,,,0,1,1\nI4,Inf,0.5,0,1,1\n", NULL, FOUR_PL "I3,,,0,1,1\nI4,Inf,0.5,0,1,1\n",
    "“I3”" },
  { "plain", "item,a,b,c\nI1,2,-0.5,0.2\nI2,0.5,1.25,0.1\n", NULL, THREE_PL, "D = 1" },
  { "whole-numbers", "item,a,b,c\nI1,1,0,0\n", NULL, BANK_HEADER "I1,1,0,0,1,1\n" },
  { "mirt", "\"\",\"a\",\"b\",\"g\",\"u\"\n\"I1\",2,-0.5,0.2,0.9\n\"I2\",0.5,1.25,0.1,1\n", NULL,
    FOUR_PL },
  { "mirt-intercepts",
    "\"\",\"a1\",\"d\",\"g\",\"u\"\n\"I1\",2,1,0.2,0.9\n\"I2\",0.5,-0.625,0.1,1\n", NULL, FOUR_PL,
    "intercept" },
  { "catr", "a,b,c,d\n2,-0.5,0.2,0.9\n0.5,1.25,0.1,1\n", NULL, FOUR_PL },
  { "unnamed", "2,-0.5,0.2,0.9\n0.5,1.25,0.1,1\n", NULL, FOUR_PL },
  { "unnamed-two", "2.000e+00 -5.000e-01\n5.000e-01 1.250e+00\n", NULL, TWO_PL },
  { "unnamed-one", "-0.51234\n1.25678\n", NULL,
    BANK_HEADER "I1,1,-0.51234,0,1,1\nI2,1,1.25678,0,1,1\n" },
  { "unnamed-slip", "1.5x,0.5,0.1\n0.7,0.2,0.2\n1.1,-0.3,0.15\n", NULL, NULL, "“1.5x”" },
  { "unnamed-long-digits", "-1.4270352382\n1.7662692391\n", NULL,
    BANK_HEADER "I1,1,-1.4270352382,0,1,1\nI2,1,1.7662692391,0,1,1\n" },
  { "tam", "item,alpha,beta\nI1,2,-0.5\nI2,0.5,1.25\n", NULL, TWO_PL },
  { "decimal-commas", "ITEM;A;B;C\nI1;2;−0,5;0,2\nI2;0,5;1,25;0,1\n", NULL, THREE_PL },
  { "scaling-column", "item,a,b,D\nI1,2,0.5,1.7\n", NULL, BANK_HEADER "I1,3.4,0.5,0,1,1\n",
    "D = 1.7" },
  { "bilog", BILOG, NULL, NULL, "--bank-scaling" },
  { "bilog-scaled", BILOG, "bank-scaling=2", THREE_PL },
  { "lone-decimal-commas", "0,435\n-1,2\n1,75\n", "layout=bank", NULL, "decimal comma" },
  { "lost-decimal-mark", "item,a,b\nI1,1.5,435\n", NULL, NULL, "“435”" },
  { "bad-asymptote", "item,a,b,c\nI1,1.5,0.5,20\n", NULL, NULL, "lower asymptote" },
  { "not-a-number", "item,a,b\nI1,1.5,0.5\nI2,1.1,hard\n", NULL, NULL, "Row 3, column 3" },
  { "two-dimensions", "item,a1,a2,d\nI1,1.5,0.5,0.2\n", NULL, NULL, "several dimensions" },
};

static const TailorReadCase strings[] = {
  { "gap", "P1   10110\nP2   0 101\nP10  1100\n", NULL, STRINGS },
  { "names", "Quiz results\nAnn Lee  10110\nJosé     01.01\n", NULL,
    ITEMS "Ann Lee,1,0,1,1,0\nJosé,0,1,,0,1\n" },
  { "no-gap", "00110110\n0020.101\n0031100.\n", NULL,
    ITEMS "001,1,0,1,1,0\n002,0,,1,0,1\n003,1,1,0,0,\n", "columns 1-3" },
  { "no-id", "10110\n09101\n", NULL, ITEMS "P1,1,0,1,1,0\nP2,0,,1,0,1\n" },
  { "blocks", "P1 10110 10\nP2 01.01 01\n", NULL,
    "id,I1,I2,I3,I4,I5,I6,I7\nP1,1,0,1,1,0,1,0\nP2,0,1,,0,1,0,1\n" },
  { "key", "KEY  ABCDA\nP1   AACDB\nP2   B CAA\nP10  ABAA\n", NULL, STRINGS },
  { "digit-key", "KEY  12341\nP1   11342\nP2   2.311\nP10  1211.\n", NULL, STRINGS },
  { "positions", "P1 10110 7\nP2 0 101 5\nP101100  4\n", "answer-positions=4-8", STRINGS },
  { "stray-digit", "P1   10110\nP2   02101\nP3   11001\n", NULL, NULL, "Row 2, column 7" },
  { "cut-short", "P1   10110\nP2   01.01\nP3   110", NULL, NULL, "Row 3 ends" },
  { "in-a-cell", "id,responses\nP1,10110\nP2,0.101\nP10,1100.\n", NULL, STRINGS },
  { "choices-in-a-cell",
    "Quiz\nname,class,given\nKEY,,ABCDA\nP1,7b,AACDB\nP2,7b,B CAA\nP10,7c,ABAA*\n", NULL, STRINGS },
  { "no-telling", "1234213\n2341234\n4213423\n", NULL, NULL, "--answer-positions" },
  { "control",
    "&INST\nTITLE=\"a, b\"\nITEM1 = 5 ; here\nNI=2\nXWIDE=2\nCODES=\" 0 "
    "1\"\n&END\nFirst\nSecond\nEND NAMES\nAnn  1 0\nBo   7 1\n",
    NULL, "id,First,Second\nAnn,1,0\nBo,,1\n" },
  { "control-key", "ITEM1=1\nNI=2\nNAME1=4\nCODES=ABC\nKEY1=AB\n&END\nAC Ann\n", NULL,
    "id,I1,I2\nAnn,1,0\n" },
  { "control-rescored", "ITEM1=1\nNI=2\nNEWSCORE=10\n&END\n01\n", NULL, NULL, "NEWSCORE" },
};

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/ScoreTable", scores, G_N_ELEMENTS (scores));
  tailor_test_add_read_cases ("/Tailor/Bank", banks, G_N_ELEMENTS (banks));
  tailor_test_add_read_cases ("/Tailor/FixedWidth", strings, G_N_ELEMENTS (strings));

  return g_test_run ();
}
