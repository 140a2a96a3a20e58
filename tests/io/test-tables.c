/* Score tables, item banks and fixed-width text, and the remedies that their questions offer. */

#include "irt/tailor-bank-match.h"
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
#define RASCH BANK_HEADER "I1,1,-0.5,0,1,1\nI2,1,1.25,0,1,1\n"
#define RISING "0,1\n1,3\n2,8\n3,20\n4,45\n5,80\n6,115\n7,140\n8,152\n9,157\n10,159\n11,160\n"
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
  { "no-zero", "score,count\n1,3\n2,4\n3,9\n", NULL, "score,count\n0,0\n1,3\n2,4\n3,9\n",
    "at least 3 items" },
  { "absent-code", "score,count\n0,3\n1,4\n2,9\n99,2\n", NULL, NULL, "code for absent" },
  { "running-totals", "score,count\n" RISING, NULL, NULL, "running totals" },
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
  { "ltm-rasch", ",beta.i,beta\nI1,1,2\nI2,-2.5,2\n", NULL,
    BANK_HEADER "I1,2,-0.5,0,1,1\nI2,2,1.25,0,1,1\n" },
  { "ltm-tpm", ",c.i,beta.1i,beta.2i\nI1,0,1,2\nI2,0,-0.625,0.5\n", NULL,
    BANK_HEADER "I1,2,-0.5,0.5,1,1\nI2,0.5,1.25,0.5,1,1\n" },
  { "whole-difficulties", ",Dffclt,Dscrmn\nI1,-1,1.5\nI2,0,0.5\nI3,1,2\n", NULL,
    BANK_HEADER "I1,1.5,-1,0,1,1\nI2,0.5,0,0,1,1\nI3,2,1,0,1,1\n" },
  { "items-in-columns", ",I1,I2\na,2,0.5\nb,-0.5,1.25\nc,0.2,0.1\n", NULL, THREE_PL },
  { "groups", ",F.items.a1,F.items.d,M.items.a1,M.items.d\nI1,2,1,1.5,0.5\n", NULL, NULL,
    "several groups" },
  { "p-values", "Item,P-value,Point-biserial\nI1,0.9,0.3\nI2,0.4,0.2\n", NULL, NULL,
    "look like shares" },
  { "p-values-beside-b", "item,a,b,pvalue\nI1,2,-0.5,0.7\nI2,0.5,1.25,0.3\n", NULL, TWO_PL },
  { "questions-with-options",
    "Question,Option 1,Option 2,Answer\nTwo and two,4,5,1\nSix less one,4,5,2\n", NULL, NULL,
    "question sheet" },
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
  { "two-dimensions", "item,a1,a2,b\nI1,1.5,0.5,0.2\n", NULL, NULL, "several dimensions" },
  { "empty-dimension", "item,a1,a2,d\nI1,2,0,1\nI2,0.5,0,-0.625\n", NULL, TWO_PL },
  { "mirt-list",
    ",items.a1,items.d,items.g,items.u,means,F1\nI1,2,1,0.2,0.9,0,1\nI2,0.5,-0.625,0.1,1,0,1\n",
    NULL, FOUR_PL },
  { "mirt-logits", ",a1,d,logit(g),logit(u)\nI1,2,1,0,999\nI2,0.5,-0.625,-999,999\n", NULL,
    BANK_HEADER "I1,2,-0.5,0.5,1,1\nI2,0.5,1.25,0,1,1\n" },
  { "mirt-intervals",
    ",a1,d,g,u\npar,2,1,0,1\nCI_2.5,1.5,0.7,NA,NA\nCI_97.5,2.5,1.3,NA,NA\n"
    "par,0.5,-0.625,0,1\nCI_2.5,0.3,-0.9,NA,NA\nCI_97.5,0.7,-0.3,NA,NA\n",
    NULL, TWO_PL },
  { "mirt-labels-last", "a,b,\n2,-0.5,I1.par\n0.2,0.1,I1.SE\n0.5,1.25,I2.par\n0.1,0.3,I2.SE\n",
    NULL, TWO_PL },
  { "mirt-errors", ",a,b\nI1.par,2,-0.5\nI1.SE,0.2,0.1\nI2.par,0.5,1.25\nI2.SE,0.1,0.3\n", NULL,
    TWO_PL },
  { "mirt-long", ",par\nI1.a1,2\nI1.d,1\nI2.a1,0.5\nI2.d,-0.625\nGroupPars.MEAN_1,0\n", NULL,
    TWO_PL },
  { "mirt-one-row", ",I1.a1,I1.d,I2.a1,I2.d\npar,2,1,0.5,-0.625\n", NULL, TWO_PL },
  { "mirt-values",
    "group,item,class,name,parnum,value\nall,I1,dich,a1,1,2\nall,I1,dich,d,2,1\n"
    "all,I2,dich,a1,3,0.5\nall,I2,dich,d,4,-0.625\n",
    "layout=bank", TWO_PL },
  { "items-called-se", "item,a,b\nSE1,2,-0.5\nSE2,0.5,1.25\n", NULL,
    BANK_HEADER "SE1,2,-0.5,0,1,1\nSE2,0.5,1.25,0,1,1\n" },
  { "erm", ",beta,se\nbeta I1,0.5,0.1\nbeta I2,-1.25,0.1\n", NULL, RASCH, "easiness" },
  { "erm-vector", ",x\nbeta I1,0.5\nbeta I2,-1.25\n", NULL, RASCH },
  { "ltm", ",(Intercept),z1\nI1,1,2\nI2,-0.625,0.5\n", NULL, TWO_PL },
  { "ltm-summary",
    ",value,std.err\nDffclt.I1,-0.5,0.1\nDffclt.I2,1.25,0.2\nDscrmn.I1,2,0.3\nDscrmn.I2,0.5,0.1\n",
    NULL, TWO_PL },
  { "tam-item",
    ",item,N,M,guess,AXsi_.Cat1,B.Cat1.Dim1\n1,I1,90,0.7,0.2,-1,2\n2,I2,90,0.4,0.1,0.625,0.5\n",
    NULL, THREE_PL },
  { "sirt",
    ",N,p,itemdiff,se,discr,infit\nI1,90,0.6,-0.5,0.1,0.7,0.9\nI2,90,0.3,1.25,0.1,1.2,1.1\n", NULL,
    RASCH },
  { "winsteps",
    "ENTRY,MEASURE,STATUS,COUNT,SCORE,DISPL,DISCRIM,LOWER,UPPER,NAME\n1,-.50,1,50.0,30.0,-.01,.55,."
    "10,.90,I1\n"
    "2,1.25,1,50.0,12.0,.02,1.33,.00,1.00,I2\n",
    NULL, RASCH, "Rasch" },
  { "winsteps-text",
    "; ITEM  Quiz, form A\n;ENTRY MEASURE ST   COUNT    SCORE NAME\n     1    -.50  1    50.0     "
    "30.0 Long division\n"
    ";    2     .00 -3      .0       .0 Gone\n",
    NULL, BANK_HEADER "Long division,1,-0.5,0,1,1\nGone,,,0,1,1\n" },
  { "winsteps-persons", "; PERSON  Quiz\n;ENTRY MEASURE ST NAME\n     1    -.50  1 Ann\n", NULL,
    NULL, "persons’ measures" },
  { "winsteps-points", "ENTRY,MEASURE,COUNT,SCORE,NAME\n1,-.50,50,80,I1\n2,1.25,50,12,I2\n", NULL,
    NULL, "several categories" },
  { "numbered", "ID,MODEL,PAR1,PAR2,PAR3\nI1,3PL,2,-0.5,0.2\nI2,2PL,0.5,1.25,\nI3,1PL,0.75,,\n",
    NULL, BANK_HEADER "I1,2,-0.5,0.2,1,1\nI2,0.5,1.25,0,1,1\nI3,1,0.75,0,1,1\n" },
  { "catsim", "2,-0.5,0.2,0.9,0\n0.5,1.25,0.1,1,0.25\n", NULL, FOUR_PL },
  { "unnamed-difficulty-first", "-0.5,0.11\n1.25,0.14\n-1.5,0.17\n", "layout=bank", NULL,
    "negative" },
  { "letters-beat-words",
    "item,difficulty,discrimination,a,b\nI1,0.7,0.5,2,-0.5\nI2,0.3,0.2,0.5,1.25\n", NULL, TWO_PL },
  { "intercept-called-c", "item,a,c,b,g\nI1,2,1,-0.5,0.2\nI2,0.5,-0.62,1.25,0.1\n", NULL,
    THREE_PL },
  { "intercept-beside-b", "item,a,b,d\nI1,2,-0.5,1\nI2,0.5,1.25,-0.62\n", NULL, TWO_PL },
  { "interval", "item,b,lower,upper\nI1,-0.5,-0.7,-0.3\nI2,1.25,1,1.5\n", NULL, RASCH },
  { "own-table", "name,a,se_a,b,a_normal\nI1,2,0.1,-0.5,1.18\nI2,-0.5,0.1,1.25,-0.29\n", NULL,
    BANK_HEADER "I1,2,-0.5,0,1,1\nI2,-0.5,1.25,0,1,1\n" },
  { "slips", "item,a,b,guess,slip\nI1,2,-0.5,0.2,0.1\nI2,0.5,1.25,0.1,0\n", NULL, FOUR_PL },
  { "shares-called-b", "item,a,b\nI1,0.2,0.9\nI2,0.3,0.8\nI3,0.4,0.6\nI4,0.4,0.4\nI5,0.3,0.2\n",
    NULL, NULL, "look like shares" },
  { "winsteps-persons-csv", "\"; PERSON  Quiz\"\nENTRY,MEASURE,NAME\n1,-.50,Ann\n", NULL, NULL,
    "persons’ measures" },
  { "persons-measures", "id,Q1,Q2,Q3,measure\nP1,1,0,1,0.5\nP2,0,1,0,-0.5\nP3,1,1,0,0.4\n", NULL,
    "id,Q1,Q2,Q3\nP1,1,0,1\nP2,0,1,0\nP3,1,1,0\n" },
  { "questions", "item,question,A,B,C,key\nQ1,Half of 1?,0.5,2.5,1,A\nQ2,Twice 0.1?,0.1,0.2,2,B\n",
    NULL, NULL, "question sheet" },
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
};

/* A file that cannot be read without a choice, and what each offered choice must give. */
typedef struct
{
  const char *name;
  const char *text;
  const char *results[3]; /* In the order of the offers. */
} Question;

static const Question questions[] = {
  { "repeated-item",
    "item,a,b\nI1,2,-0.5\nI2,0.5,1.25\nI1,1.5,3\n",
    { TWO_PL, BANK_HEADER "I1,1.5,3,0,1,1\nI2,0.5,1.25,0,1,1\n" } },
  { "lone-beta",
    "item,beta\nI1,0.5\nI2,-1.25\n",
    { RASCH, BANK_HEADER "I1,1,0.5,0,1,1\nI2,1,-1.25,0,1,1\n" } },
  { "rises-with-shares",
    "item,M,b\nI1,0.9,2.5\nI2,0.7,1\nI3,0.5,0.25\nI4,0.3,-1\nI5,0.1,-2\n",
    { BANK_HEADER "I1,1,-2.5,0,1,1\nI2,1,-1,0,1,1\nI3,1,-0.25,0,1,1\nI4,1,1,0,1,1\nI5,1,2,0,1,1\n",
      BANK_HEADER
      "I1,1,2.5,0,1,1\nI2,1,1,0,1,1\nI3,1,0.25,0,1,1\nI4,1,-1,0,1,1\nI5,1,-2,0,1,1\n" } },
  { "far-from-0",
    "item,b\nI1,45.5\nI2,62.5\n",
    { BANK_HEADER "I1,1,45.5,0,1,1\nI2,1,62.5,0,1,1\n" } },
  { "unknown-column", "item,b,steepness\nI1,-0.5,1.5\nI2,1.25,0.7\n", { RASCH } },
  { "unknown-model", "item,model,b\nI1,ogive,-0.5\nI2,ogive,1.25\n", { RASCH } },
  { "two-difficulties",
    "item,location,difficulty\nI1,-0.5,-2.5\nI2,1.25,2\n",
    { RASCH, BANK_HEADER "I1,1,-2.5,0,1,1\nI2,1,2,0,1,1\n" } },
  { "bilog",
    BILOG,
    { BANK_HEADER "I1,1.7,-0.5,0.2,1,1\nI2,0.425,1.25,0.1,1,1\n",
      BANK_HEADER "I1,1,-0.5,0.2,1,1\nI2,0.25,1.25,0.1,1,1\n" } },
  { "two-forms",
    "score,x,y\n0,5,2\n1,4,0\n2,3,1500\n3,2,7\n",
    { "score,count\n0,5\n1,4\n2,3\n3,2\n", SCORES } },
  { "running-totals", "score,count\n" RISING, { "score,count\n" RISING } },
  { "keywords",
    "ITEM1=1\nNI=2\nPWEIGHT=$S1W1\nNOVEL=3\n&END\n01\n10\n",
    { "id,I1,I2\nP1,0,1\nP2,1,0\n" } },
  { "pattern", "ITEM1=1\nNI=2\nISELECT={A-C}\n&END\n01\n10\n", { "id,I1,I2\nP1,0,1\nP2,1,0\n" } },
};

static TailorDataset *
import_text (const char *text, const TailorSettings *settings, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  return tailor_import (&(TailorSource){ .bytes = bytes, .name = "test" }, TAILOR_ANY_KIND,
                        settings, NULL, NULL, error);
}

/* Returns: (transfer full): @text as it is read with the offer at @index of the @n that it gets. */
static TailorDataset *
take_offer (const char *text, gsize index, gsize n)
{
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (NULL);
  g_autoptr (GError) question = NULL;
  g_autoptr (GError) error = NULL;
  const TailorOffer *offer;
  TailorDataset *dataset;

  g_assert_null (import_text (text, settings, &question));
  g_assert_error (question, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
  g_assert_cmpuint (tailor_offers_get_length (tailor_error_get_offers (question)), ==, n);
  offer = tailor_offers_get (tailor_error_get_offers (question), index);
  g_assert_true (tailor_settings_set (settings, offer->setting, offer->value, NULL));
  dataset = import_text (text, settings, &error);
  g_assert_no_error (error);

  return dataset;
}

static void
test_offers (gconstpointer data)
{
  const Question *question = data;
  const gsize n = g_strv_length ((GStrv) question->results);

  for (gsize i = 0; i < n; i++)
    {
      g_autoptr (TailorDataset) dataset = take_offer (question->text, i, n);
      g_autofree char *csv = tailor_test_dataset_to_csv (dataset);

      g_assert_cmpstr (csv, ==, question->results[i]);
    }
}

/* The table holds the shares and point-biserial correlations of two normal ogives, which have the
 * biserial correlations .6 and .8, so slopes of 3/4 and 4/3, and the difficulties −1 and .5. */
static void
test_classical_table (void)
{
  static const char table[] =
      "item,difficulty,discrimination\nI1,0.725747,0.448153\nI2,0.344578,0.619943\n";
  g_autoptr (TailorDataset) shares = take_offer (table, 0, 2);
  g_autoptr (TailorDataset) logits = take_offer (table, 1, 2);

  g_assert_cmpfloat_with_epsilon (shares->bank->items[0].a, 1.702 * 3 / 4, 1e-3);
  g_assert_cmpfloat_with_epsilon (shares->bank->items[0].b, -1, 1e-3);
  g_assert_cmpfloat_with_epsilon (shares->bank->items[1].a, 1.702 * 4 / 3, 1e-3);
  g_assert_cmpfloat_with_epsilon (shares->bank->items[1].b, 0.5, 1e-3);
  g_assert_cmpfloat (logits->bank->items[0].b, ==, 0.725747);
}

static void
test_attributes (void)
{
  g_autoptr (TailorDataset) dataset =
      import_text ("item,a,b,c,content,level,minutes\nI1,2,-0.5,0.2,algebra,1,1.5\nI2,0.5,1.25,0.1,"
                   "ratio,3,0.75\n",
                   NULL, NULL);
  const TailorAttributes *attributes = dataset->bank->attributes;

  g_assert_cmpuint (tailor_attributes_get_n_columns (attributes), ==, 3);
  g_assert_cmpstr (tailor_labels_get (tailor_attributes_find (attributes, "content"), 1), ==,
                   "ratio");
  g_assert_cmpstr (tailor_labels_get (tailor_attributes_find (attributes, "minutes"), 0), ==,
                   "1.5");
}

static void
test_sample_sizes (void)
{
  static const char text[] =
      "item,a,b,c,d,scaling,calibration_n\nI1,2,-0.5,0,1,1,99\nI2,0.5,1.25,0,1,1,40\n";
  g_autoptr (TailorDataset) dataset = import_text (text, NULL, NULL);
  g_autofree char *csv = tailor_test_dataset_to_csv (dataset);

  g_assert_cmpstr (csv, ==, text);
  g_assert_cmpuint (dataset->notes->len, ==, 0);
}

/* A bank is read with the settings of the responses that it goes with. */
static void
test_layout_of_responses (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_import_settings ("layout=long");
  g_autoptr (GBytes) bytes = g_bytes_new_static (TWO_PL, strlen (TWO_PL));
  g_autoptr (TailorDataset) dataset =
      tailor_import (&(TailorSource){ .bytes = bytes, .name = "test" }, TAILOR_DATASET_BANK,
                     settings, NULL, NULL, NULL);

  g_assert_nonnull (dataset);
  g_assert_cmpuint (dataset->bank->n_items, ==, 2);
}

/* Returns: (transfer full) */
static TailorLabels *
split_labels (const char *list)
{
  g_auto (GStrv) names = g_strsplit (list, ",", -1);
  TailorLabels *labels = tailor_labels_new ();

  for (gsize j = 0; names[j] != NULL; j++)
    tailor_labels_append (labels, names[j], -1);

  return labels;
}

static void
test_match (void)
{
  static const struct
  {
    const char *bank;
    const char *items;
    const char *order; /* Each item's place in the bank, or NULL for a refusal. */
  } cases[] = {
    { "Q2,Q3,Q1", "Q1,Q2", "20" },        { "Item.2,X3a,ITEM_1", "Item 1,Item 2,3a", "201" },
    { "Q11,Q1.1", "Q1-1,q11", "10" },     { "q1,Q1", "Q1,q1", "10" },
    { "I1,I2,I3", "Q3,Q1,Q2", "012" },    { "add,take,halve", "I1,I2,I3", "012" },
    { "Item1,Item2", "Q1,Q2", "01" },     { "Item2,Item1", "Q1,Q2", NULL },
    { "Item2,Item1", "I1,I2", NULL },     { "Q3,Q4", "Q1,Q2", NULL },
    { "add,take", "halve,double", NULL }, { "Q1,Q3", "Q1,Q2", NULL },
    { "Q.1,Q_1", "Q 1", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      TailorLabels *names = split_labels (cases[i].bank);
      g_autoptr (TailorBank) bank = tailor_bank_new (tailor_labels_get_length (names));
      g_autoptr (TailorLabels) items = split_labels (cases[i].items);
      g_autoptr (GPtrArray) notes = tailor_notes_new ();
      g_autoptr (TailorBank) matched = NULL;

      bank->labels = names;
      for (gsize j = 0; j < bank->n_items; j++)
        bank->items[j].b = j;
      matched = tailor_bank_match (bank, "bank", items, notes, NULL);

      g_test_message ("%s for %s", cases[i].bank, cases[i].items);
      g_assert_cmpint (matched != NULL, ==, cases[i].order != NULL);
      for (gsize j = 0; matched != NULL && j < matched->n_items; j++)
        g_assert_cmpfloat (matched->items[j].b, ==, cases[i].order[j] - '0');
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/ScoreTable", scores, G_N_ELEMENTS (scores));
  tailor_test_add_read_cases ("/Tailor/Bank", banks, G_N_ELEMENTS (banks));
  tailor_test_add_read_cases ("/Tailor/FixedWidth", strings, G_N_ELEMENTS (strings));
  g_test_add_func ("/Tailor/Bank/classical-table", test_classical_table);
  g_test_add_func ("/Tailor/Bank/attributes", test_attributes);
  g_test_add_func ("/Tailor/Bank/layout-of-responses", test_layout_of_responses);
  g_test_add_func ("/Tailor/Bank/sample-sizes", test_sample_sizes);
  g_test_add_func ("/Tailor/Bank/match", test_match);
  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/TableOffers/", questions[i].name, NULL);

      g_test_add_data_func (path, &questions[i], test_offers);
    }

  return g_test_run ();
}
