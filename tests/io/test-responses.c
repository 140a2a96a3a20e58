/* Responses in delimited text: each form, and each thing that must not be guessed. */

#include "tailor-io-testing.h"

#define HEADER "id,Q1,Q2,Q3\n"
#define BODY "P1,1,0,1\nP2,0,,1\nP3,1,1,0\nP4,0,0,0\n"
#define CLEAN HEADER BODY
#define NUMBERED "id,I1,I2,I3\n" BODY
#define CHOICE_BODY "P1,A,A,C\nP2,B,,c\nP3,A,B,D\nP4,D,C,A\n"
#define CHOICES HEADER CHOICE_BODY
#define MIXED HEADER "P1,1,1,3\nP2,0,,3\nP3,1,2,4\nP4,0,3,1\n"
#define ONE_TWO HEADER "P1,2,1,2\nP2,1,,2\nP3,2,2,1\nP4,1,1,1\n"
#define PARTIAL HEADER "P1,2,0,1\nP2,1,,1\nP3,2,1,0\nP4,0,0,0\n"
#define LONG_BODY                                                                                  \
  "P1,Q1,1\nP1,Q2,0\nP1,Q3,1\nP2,Q1,0\nP2,Q3,1\nP3,Q1,1\nP3,Q2,1\nP3,Q3,0\nP4,Q1,0\nP4,Q2,0\nP4,"  \
  "Q3,0\n"
#define TURNED "item,P1,P2,P3,P4\nQ1,1,0,1,0\nQ2,0,,1,0\nQ3,1,1,0,0\n"
#define AS_IS(name, text)                                                                          \
  {                                                                                                \
    name, text, NULL, text                                                                         \
  }

static const TailorReadCase clean[] = {
  AS_IS ("plain", CLEAN),
  AS_IS ("one-cell", "id,Q1\nP1,1\n"),
  AS_IS ("one-missing-cell", "id,Q1\nP1,\n"),
  AS_IS ("one-person", "id,a,b,c\nAnn,1,0,\n"),
  AS_IS ("one-item", "id,item\nP1,1\nP2,\nP3,0\n"),
  AS_IS ("all-right", HEADER "P1,1,1,1\nP2,1,1,1\n"),
  AS_IS ("all-missing", HEADER "P1,,,\nP2,,,\n"),
  AS_IS ("empty-edges", HEADER "Ann Lee,,,\nBo,,1,\nCy,,0,\nDi Wu,,,\n"),
  AS_IS ("word-names", "id,sum,girl,time,cat,mean\nMax,1,0,1,1,0\nMin,0,1,1,0,0\nN,1,1,0,0,1\n"),
  AS_IS ("letter-names", "id,a,b,c,d\n1,1,0,0,1\n2,1,1,0,1\n3,1,0,0,1\n"),
  AS_IS ("number-names", "id,1,2,3\n0,1,0,1\n1,0,0,1\n"),
  AS_IS ("odd-labels",
         "id,'=1+1,<b>&,\"a,\"\"b\"\"\",题,Q5,Q6,Q7,Q8,Q9\n'@x,1,0,1,1,0,1,0,1,1\n\"two\nlines\",0,"
         "1,1,0,0,1,1,1,0\n''-a,1,1,0,0,1,0,1,0,1\n"),
  AS_IS ("score-names", "id,score1,score2,n\nP1,1,0,1\nP2,0,1,1\n"),
};

static const TailorReadCase forms[] = {
  { "r", "\"\",\"Q1\",\"Q2\",\"Q3\"\n\"P1\",1,0,1\n\"P2\",0,NA,1\n\"P3\",1,1,0\n\"P4\",0,0,0\n",
    NULL, CLEAN },
  { "r-table", "\"Q1\" \"Q2\" \"Q3\"\n\"P1\" 1 0 1\n\"P2\" 0 NA 1\n\"P3\" 1 1 0\n\"P4\" 0 0 0\n",
    NULL, CLEAN },
  { "european",
    "\xef\xbb\xbfid;Q1;Q2;Q3;;\r\nP1;1,0;0,0;1,0;;\r\nP2;0,0;;1,0;;\r\nP3;1,0;1,0;0,0;;\r\nP4;0,0;"
    "0,0;0,0;;\r\n;;;;;\r\n",
    NULL, CLEAN },
  { "tabs-and-returns", "id\tQ1\tQ2\tQ3\rP1\t1\t0\t1\rP2\t0\t.\t1\rP3\t1\t1\t0\rP4\t0\t0\t0", NULL,
    CLEAN },
  { "single-spaces", "id Q1 Q2 Q3\nP1 1 0 1\nP2 0  1\nP3 1 1 0\nP4 0 0 0\n", NULL, CLEAN },
  { "padded", "  1  0  1\n  0 -9  1\n  1  1  0\n  0  0  0\n", NULL, NUMBERED,
    "“-9” was read as missing" },
  { "no-header", BODY, NULL, NUMBERED },
  { "no-ids", "Q1,Q2,Q3\n1,0,1\n0,,1\n1,1,0\n0,0,0\n", NULL, CLEAN },
  { "no-ids-empty-person", "Q1,Q2\n1,0\n,\n0,1\n,\n", NULL, "id,Q1,Q2\nP1,1,0\nP2,,\nP3,0,1\n",
    "answered nothing" },
  { "numeric-ids", "101,1,0\n102,0,1\n103,1,1\n", NULL, "id,I1,I2\n101,1,0\n102,0,1\n103,1,1\n" },
  { "numeric-header", "1,2,3\n1,0,1\n0,,1\n1,1,0\n0,0,0\n", NULL, "id,1,2,3\n" BODY },
  { "numeric-header-and-ids", "Matrikel,1,2\n541193,1,0\n648990,1,1\n618502,0,0\n", NULL,
    "id,1,2\n541193,1,0\n648990,1,1\n618502,0,0\n" },
  { "pandas-default", ",0,1,2\n0,1,0,1\n1,0,1,1\n2,1,1,0\n", NULL,
    "id,0,1,2\n0,1,0,1\n1,0,1,1\n2,1,1,0\n" },
  { "truth",
    HEADER "P1,TRUE,FALSE,True\nP2,false,NA,correct\nP3,TRUE,WAHR,wrong\nP4,FALSE,FALSE,FALSE\n",
    NULL, CLEAN },
  { "titles", "Spring quiz\nYear,2024\n\n" CLEAN "\nMean,0.5,0.33,0.5\nSource: the school office\n",
    NULL, CLEAN, "“Mean”" },
  { "titles-no-header", "Spring quiz\n\n" BODY, NULL, NUMBERED, "Spring quiz" },
  { "unlabelled-summary", CLEAN ",0.5,0.33,0.5\n", NULL, CLEAN },
  { "second-header", HEADER "Your id,What is 1?,What is 2?,What is 3?\n" BODY, NULL, CLEAN },
  { "units", HEADER "-,-,-,-\n" BODY, NULL, CLEAN },
  { "stray-remark", "id,Q1,Q2,Remarks\nP1,1,0,\nP2,0,1,late\n,,,check this\n", NULL,
    "id,Q1,Q2\nP1,1,0\nP2,0,1\n", "“check this”" },
  { "person-called-key", HEADER "Ann,1,0,1\nKey,0,1,1\nLee,1,1,0\n", NULL,
    HEADER "Ann,1,0,1\nKey,0,1,1\nLee,1,1,0\n" },
  { "maximum-row", HEADER "Max,1,1,1\n" BODY, NULL, CLEAN },
  { "percent-row", CLEAN "% correct,50%,33%,50%\n", NULL, CLEAN },
  { "ticks", HEADER "P1,1,,1\n", NULL, HEADER "P1,1,,1\n", "--omitted-wrong" },
  { "numpy",
    "1.000000000000000000e+00 0.000000000000000000e+00\n0.000000000000000000e+00 "
    "1.000000000000000000e+00\n",
    NULL, "id,I1,I2\nP1,1,0\nP2,0,1\n" },
  { "id-last", "Q1,Q2,Q3,id\n1,0,1,P1\n0,,1,P2\n1,1,0,P3\n0,0,0,P4\n0.5,0.3,0.5,Average\n", NULL,
    CLEAN },
  { "joined-files", HEADER "P1,1,0,1\nP2,0,,1\n" HEADER "P3,1,1,0\nP4,0,0,0\n", NULL, CLEAN },
  { "header-row", "a,b,c,d\n" CLEAN, "header-row=2", CLEAN },
  { "demographics",
    "id,female,age,Q1,Q2,Q3,total,passed\nP1,1,23,1,0,1,2,1\nP2,0,31,0,99,1,1,0\nP3,1,19,1,1,0,2,"
    "1\nP4,0,40,0,0,0,0,0\n",
    NULL, CLEAN, "“female”, “age”, “total”, “passed”" },
  { "unknown-covariate", "id,tutored,Q1,Q2,Q3,Q4,Q5,retake\nP1,1,1,0,1,1,1,0\nP2,0,0,1,1,0,0,1\n",
    NULL, "id,Q1,Q2,Q3,Q4,Q5\nP1,1,0,1,1,1\nP2,0,1,1,0,0\n", "“tutored”, “retake”" },
  { "points-stated", "id,Q1 /2.00,Q2 /0.50\nP1,2.00,0.00\nP2,-,0.50\n", NULL,
    "id,Q1 /2.00,Q2 /0.50\nP1,1,0\nP2,,1\n" },
  { "points-row", HEADER "Points Possible,2,5,1\nP1,2,0,1\nP2,0,,1\nP3,2,5,0\nP4,0,0,0\n", NULL,
    CLEAN, "points" },
  { "points-plain", HEADER "P1,5,0,5\nP2,0,,5\nP3,5,5,0\nP4,0,0,0\n", NULL, CLEAN, "points" },
  { "platform", "id,answer1,key1,points1,answer2,key2,points2\nP1,A,A,1,B,C,0\nP2,B,A,0,C,C,1\n",
    NULL, "id,points1,points2\nP1,1,0\nP2,0,1\n" },
  { "omitted-wrong", CLEAN, "omitted-wrong=true",
    HEADER "P1,1,0,1\nP2,0,0,1\nP3,1,1,0\nP4,0,0,0\n" },
  { "excluded", PARTIAL, "exclude-items=Q1", "id,Q2,Q3\nP1,0,1\nP2,,1\nP3,1,0\nP4,0,0\n",
    "excluded" },
  { "chosen-columns", "n,who,Q1,x,Q2,Q3\n1,P1,1,1,0,1\n2,P2,0,0,,1\n3,P3,1,0,1,0\n4,P4,0,1,0,0\n",
    "id-column=who item-columns=3,Q2:#6", CLEAN },
  { "pattern", "id,a_ok,a,b_ok,b\nP1,1,0,0,1\n", "item-columns=*_OK", "id,a_ok,b_ok\nP1,1,0\n" },
  { "id-that-tells-apart",
    ",EID,Site_id,Q1,Q2\n1,e7,41,1,0\n2,e9,42,0,1\n3,e2,43,1,1\n4,e4,41,0,0\n", NULL,
    "id,Q1,Q2\ne7,1,0\ne9,0,1\ne2,1,1\ne4,0,0\n" },
  { "namesakes", "Name,Email,Q1\nAnn,a@x,1\nBo,b@x,0\nAnn,c@x,1\n", NULL,
    "id,Q1\na@x,1\nb@x,0\nc@x,1\n" },
  { "weights",
    "id,Q1,Q2,Q3,w1,w2,w3,w4,w5,w6,w7\nP1,1,0,1,.2,.3,.4,.5,.6,.7,.8\nP2,0,,1,.3,.4,.5,.6,.7,.8,."
    "9\nP3,1,1,0,.4,.5,.6,.7,.8,.9,.1\nP4,0,0,0,.5,.6,.7,.8,.9,.1,.2\n",
    NULL, CLEAN },
  { "jackknife",
    "id,Q1,Q2,Q3,rw1,rw2,rw3,rw4\nP1,1,0,1,0,1,1,2\nP2,0,,1,1,0,1,1\nP3,1,1,0,2,1,0,1\nP4,0,0,0,1,"
    "1,2,0\n",
    NULL, CLEAN },
  { "points-beside-scores",
    "id,Q1,Q2,Q3,E1,E2\nP1,1,0,1,3,0\nP2,0,,1,0,2\nP3,1,1,0,2,4\nP4,0,0,0,4,3\n", NULL, CLEAN,
    "may hold points: “E1”, “E2”. (--item-columns Q1:E2)" },
  { "long-platform",
    "Username,Question,Answer,Possible Points,Auto Score\nP1,Q1,A,1,1\nP1,Q2,B,1,0\nP2,Q1,C,1,0\n",
    NULL, "id,Q1,Q2\nP1,1,0\nP2,0,\n" },
  { "long-omitted-wrong", "id,item,resp\n" LONG_BODY, "omitted-wrong=true",
    HEADER "P1,1,0,1\nP2,0,0,1\nP3,1,1,0\nP4,0,0,0\n", "1 omitted answer was" },
  { "repeated-names", "id,Q,Q\nP1,1,0\nP1,0,1\n", NULL, "id,Q,Q (2)\nP1,1,0\nP1,0,1\n",
    "repeats an earlier id" },
  { "unused-code-page", "id,town,Q1,Q2\nP1,K\xf6ln,1,0\n", NULL, "id,Q1,Q2\nP1,1,0\n" },
  { "code-page", "id,Q1\nJos\xe9,1\n", "encoding=Windows-1252", "id,Q1\nJosé,1\n" },
  { "items-in-rows", "Title\n" TURNED, "layout=items-in-rows", CLEAN },
  { "long", "id,item,resp\n" LONG_BODY, NULL, CLEAN },
  { "long-header-like-an-answer", "user_id,item_id,correct\n" LONG_BODY, NULL, CLEAN },
  { "long-exercises", "learner,exercise,correct\n" LONG_BODY, NULL, CLEAN },
  { "long-unusual-names", "model,prompt,correct\n" LONG_BODY, "layout=long", CLEAN },
  { "long-word-items", "id,item,resp\nP1,key,1\nP1,sum,0\nP2,key,0\nP2,sum,0\n", NULL,
    "id,key,sum\nP1,1,0\nP2,0,0\n" },
  { "long-by-order", LONG_BODY, "layout=long", CLEAN },
  { "long-raw-and-scored", "student,question,answer,correct\nP1,Q1,A,1\nP1,Q2,B,0\nP2,Q1,C,0\n",
    NULL, "id,Q1,Q2\nP1,1,0\nP2,0,\n" },
  { "long-maxima", "id,item,max_score,score\nP1,Q1,3,2\nP1,Q2,0.5,0.5\nP2,Q1,3,0\nP2,Q2,0.5,0\n",
    "partial-credit=wrong", "id,Q1,Q2\nP1,0,1\nP2,0,0\n" },
  { "long-own-key", "id,item,response,correct_answer\nP1,Q1,A,A\nP1,Q2,A,B\nP2,Q1,B,A\nP2,Q2,B,B\n",
    NULL, "id,Q1,Q2\nP1,1,0\nP2,0,1\n" },
  { "replicate-weights", "id,Q1,Q2,BRR1,BRR2,BRR3\nP1,1,0,2,0,2\nP2,0,1,0,2,0\n", NULL,
    "id,Q1,Q2\nP1,1,0\nP2,0,1\n" },
  { "long-first", "id,item,resp\n" LONG_BODY "P1,Q1,0\n", "repeats=first", CLEAN },
  { "long-last", "id,item,resp\nP1,Q1,0\n" LONG_BODY, "repeats=last", CLEAN },
};

static const TailorReadCase keys[] = {
  { "row", HEADER "KEY,A,B,C\n" CHOICE_BODY, NULL, CLEAN },
  { "row-last", CHOICES "Answer key,A,B,C\n", NULL, CLEAN },
  { "digits", "id,age,Q1,Q2,Q3\nkey,,1,2,3\nP1,9,1,1,3\nP2,9,2,9,3\nP3,8,1,2,4\nP4,8,4,3,1\n", NULL,
    CLEAN },
  { "named-row", CHOICES, "key=Q3,Q1,Q2\nC,A,B\n", CLEAN },
  { "named-row-with-id", CHOICES, "key=Title\nid,Q1,Q2,Q3\nKEY,A,B,C\n", CLEAN },
  { "named-column", CHOICES, "key=item;topic;key\nQ2;x;B\nQ1;y;A\nQ3;z;C\n", CLEAN },
  { "bare-pairs", CHOICES, "key=Q1,A\nQ2,B\nQ3,C\n", CLEAN },
  { "numbered-pairs", CHOICES, "key=item,key\n1,A\n2,B\n3,C\n", CLEAN },
  { "bare-row", CHOICES, "key=A,B,C", CLEAN },
  { "bare-column", CHOICES, "key=key\nA\nB\nC\n", CLEAN },
  { "string", CHOICES, "key=ABC\n", CLEAN },
  { "no-header", CHOICE_BODY, "key=Q1,Q2,Q3\nA,B,C\n", NUMBERED },
  { "two-right", "id,Q1\nP1,A\nP2,B\nP3,C\n", "key=Q1\nA|C\n", "id,Q1\nP1,1\nP2,0\nP3,1\n" },
  { "long", "id,item,resp\nP1,Q1,A\nP1,Q2,A\n", "key=Q1,Q2\nA,B\n", "id,Q1,Q2\nP1,1,0\n" },
  { "above-header", "A,B,C\nQ1,Q2,Q3\nA,A,C\nB,,c\nA,B,D\nD,C,A\n", NULL, CLEAN,
    "above the header" },
  { "above-header-with-ids", ",A,B,C\n" CHOICES, NULL, CLEAN },
  { "row-numbers-from-0", CHOICES, "key=,0\n0,A\n1,B\n2,C\n", CLEAN },
  { "row-last-correct-answer", CHOICES "Correct answer,A,B,C\n", NULL, CLEAN },
  { "row-numbers", CHOICES, "key=\"\",\"key\"\n\"1\",\"A\"\n\"2\",\"B\"\n\"3\",\"C\"\n", CLEAN },
  { "r-vector", CHOICES, "key=\"\",\"x\"\n\"1\",\"A\"\n\"2\",\"B\"\n\"3\",\"C\"\n", CLEAN },
  { "r-names", "id,Item 1,Item 2\nP1,A,A\nP2,B,B\n", "key=Item.2,Item.1\nB,A\n",
    "id,Item 1,Item 2\nP1,1,0\nP2,0,1\n" },
  { "some-scored", MIXED, "key=Q2,Q3\n2,3\n", CLEAN, "scored already: “Q1”" },
  { "some-scored-by-order", MIXED, "key=2,3", CLEAN },
  { "some-scored-with-ones", MIXED, "key=1,2,3", CLEAN },
  { "incomplete", CHOICES, "key=Q1,Q2\nA,B\n", NULL, "no entry for “Q3”" },
  { "too-short", CHOICES, "key=A,B", NULL, "(2) is not that of the items (3)" },
  { "other-names", CHOICES, "key=X1,X2,X3\nA,B,C\n", NULL, "other items" },
  { "already-scored", CLEAN, "key=A,B,C", NULL, "not among the choices" },
  { "two-forms", HEADER "KEY,A,B,C\nKEY,B,C,A\n" CHOICE_BODY, NULL, NULL, "several rows of keys" },
  { "stray-code", HEADER "KEY,1,2,3\nP1,1,8,3\n", NULL, NULL, "Row 3, column 3 (“Q2”): “8”" },
};

static const TailorReadCase questions[] = {
  { "nine-points", HEADER "P1,2,0,9\nP2,2,2,0\nP3,0,2,9\n", NULL, NULL, "“9”" },
  { "odd-column-is-named", "id,T2,Q1,Q2,Q3,Q4,Q5\nP1,0,1,0,1,1,0\nP2,1,0,0,1,0,1\n", NULL,
    "id,T2,Q1,Q2,Q3,Q4,Q5\nP1,0,1,0,1,1,0\nP2,1,0,0,1,0,1\n", "“T2” was taken as an item" },
  { "one-two", ONE_TWO, NULL, NULL, "“1” and “2”" },
  { "one-two-settled", ONE_TWO, "correct=2", CLEAN },
  { "one-two-mistyped", ONE_TWO, "correct=3", NULL, "No answer has the code" },
  { "plus-minus", HEADER "P1,1,-1,1\nP2,-1,-1,1\n", NULL, NULL, "“-1” and “1”" },
  { "penalties", HEADER "P1,1,-1,1\nP2,-1,0,1\n", NULL, NULL, "“-1”" },
  { "yes-no", HEADER "P1,yes,no,yes\nP2,no,,yes\nP3,yes,yes,no\nP4,no,no,no\n", "correct=yes",
    CLEAN },
  { "choices", CHOICES, NULL, NULL, "need a key" },
  { "digit-choices", "id,ell,Q1,Q2,Q3\nP1,1,1,4,3\nP2,0,2,3,3\nP3,0,4,2,1\n", NULL, NULL,
    "need a key" },
  { "partial", PARTIAL, NULL, NULL, "Row 3, column 2 (“Q1”): “1” is partial credit" },
  { "partial-wrong", PARTIAL, "partial-credit=wrong", CLEAN,
    "1 answer with partial credit was counted as wrong" },
  { "partial-right", PARTIAL, "partial-credit=right",
    HEADER "P1,1,0,1\nP2,1,,1\nP3,1,1,0\nP4,0,0,0\n" },
  { "half-marks", "id,Q1 /1.00,Q2 /1.00\nP1,0.50,1.00\nP2,0.00,1.00\n", NULL, NULL,
    "partial credit" },
  { "typing-slip", CLEAN "P5,1,l,0\n", NULL, NULL, "Row 6, column 3 (“Q2”): “l”" },
  { "slip-in-first-row", "id,a,b\nP1,x,y\nP2,1,0\nP3,0,1\n", NULL, NULL, "Row 2, column 2" },
  { "slips-in-last-row", CLEAN "Zed,2,3,2\n", NULL, NULL, "Row 6" },
  { "lone-number", HEADER "P1,0,0,1\nP2,7,1,1\n", NULL, NULL, "“7”" },
  { "own-missing-code", HEADER "P1,1,0,1\nP2,0,8,1\nP3,1,1,0\nP4,0,0,0\n", "missing-codes=8",
    CLEAN },
  { "short-row", CLEAN "P5,1\n", NULL, NULL, "Row 6 ends after column 2" },
  { "cut-in-id", CLEAN "P5", NULL, NULL, "Row 6 ends after column 1" },
  { "short-row-padded", CLEAN "P5,1\n", "pad-rows=true", CLEAN "P5,1,,\n" },
  { "long-unusual-names", "model,doc_id,correct\n101,11,1\n101,12,0\n102,11,1\n102,12,1\n", NULL,
    NULL, "a row for each answer" },
  { "long-row", HEADER "P0,1,0,1,1\n" BODY, NULL, NULL, "Row 2 has 5 cells" },
  { "every-row-long", HEADER "P1,1,0,1,1\nP2,0,0,1,1\n", NULL, NULL, "Row 2 has 5 cells" },
  { "runaway-quote", CLEAN "\"P5\" a,1,0,1\nP6,1,1,1\nP \"7\",0,0,1\n", NULL, NULL,
    "Row 6 has a quotation mark" },
  { "stray-quotes", "id,Q1,Q2\nA 5\" b,1,0\n\"C \"d\" e\",0,1\n\"F\n\"\"g\"\"\",1,1\n",
    "separator=comma",
    "id,Q1,Q2\n\"A 5\"\" b\",1,0\n\"C \"\"d\"\" e\",0,1\n\"F\n\"\"g\"\"\",1,1\n" },
  { "open-quote", CLEAN "\"P5,1,0,1\nP6,1,1,1\n", NULL, NULL, "Row 6 has a quotation mark" },
  { "code-page", "id,Q1\nJos\xe9,1\n", NULL, NULL, "Windows-1252" },
  { "unknown-encoding", CLEAN, "encoding=nonsense", NULL, "no encoding" },
  { "turned", TURNED, NULL, NULL, "items-in-rows" },
  { "long-unnamed", "who,what,ok\n" LONG_BODY, NULL, NULL, "a row for each answer" },
  { "long-repeat", "id,item,resp\n" LONG_BODY "P1,Q2,0\n", NULL, NULL, "rows 3 and 13" },
  { "no-such-item", CLEAN, "exclude-items=Q9", NULL, "no item “Q9”" },
  { "no-such-column", CLEAN, "item-columns=Q1:Q9", NULL, "no column" },
  { "empty", "\n\n", NULL, NULL, "empty" },
  { "header-only", HEADER, NULL, NULL, "no rows of data" },
  { "prose", "Dear all,\nthe test is on Monday.\n", NULL, NULL },
  { "old-excel", "\xd0\xcf\x11\xe0\xa1\xb1", NULL, NULL, ".xlsx" },
};

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/Responses/clean", clean, G_N_ELEMENTS (clean));
  tailor_test_add_read_cases ("/Tailor/Responses/form", forms, G_N_ELEMENTS (forms));
  tailor_test_add_read_cases ("/Tailor/Responses/key", keys, G_N_ELEMENTS (keys));
  tailor_test_add_read_cases ("/Tailor/Responses/question", questions, G_N_ELEMENTS (questions));

  return g_test_run ();
}
