/* One bank with thresholds, as each program writes it. */

#include "tailor-io-testing.h"

#define HEADER "item,a,b,c,d,scaling,model,b1,b2\n"
#define BINARY "I1,2,-0.5,0,1,1,logistic,,\n"
#define GRADED HEADER BINARY "I2,0.5,0.25,0,1,1,grm,-1,1.5\n"
#define PARTIAL HEADER BINARY "I2,0.5,0.25,0,1,1,gpcm,-1,1.5\n"
#define RASCH HEADER "I1,1,-0.5,0,1,1,logistic,,\nI2,1,0.25,0,1,1,gpcm,-1,1.5\n"
#define PLAIN ",a,b1,b2\nI1,2,-0.5,NA\nI2,0.5,-1,1.5\n"

static const TailorReadCase cases[] = {
  { "own-graded", GRADED, NULL, GRADED },
  { "own-partial-credit", PARTIAL, NULL, PARTIAL },
  { "no-model", PLAIN, NULL, NULL, "--bank-model grm" },
  { "stated-model", PLAIN, "bank-model=grm", GRADED },
  { "out-of-order", ",a,b1,b2\nI2,0.5,1.5,-1\n", NULL, HEADER "I2,0.5,0.25,0,1,1,gpcm,1.5,-1\n",
    "partial credit" },
  { "graded-out-of-order", ",a,b1,b2\nI2,0.5,1.5,-1\n", "bank-model=grm", NULL, "must rise" },
  { "normal-metric", ",a,b1,b2\nI1,1,-0.5,NA\nI2,0.25,-1,1.5\n", "bank-model=gpcm bank-scaling=2",
    PARTIAL },
  { "mirt-mixed", ",a,b,g,u,b1,b2\nI1,2,-0.5,0,1,NA,NA\nI2,0.5,NA,NA,NA,-1,1.5\n",
    "bank-model=gpcm", PARTIAL },
  { "mirt-graded", ",a1,d1,d2,d,g,u\nI1,2,NA,NA,1,0,1\nI2,0.5,0.5,-0.75,NA,NA,NA\n", NULL, GRADED },
  { "mirt-gpcm", ",a1,ak0,ak1,d0,d1,ak2,d2\nI1,2,0,1,0,1,NA,NA\nI2,0.5,0,1,0,0.5,2,-0.25\n", NULL,
    PARTIAL },
  { "mirt-nominal", ",a1,ak0,ak1,ak2,d0,d1,d2\nI2,0.5,0,1.4,2,0,0.5,-0.25\n", NULL, NULL,
    "nominal" },
  { "tam-item",
    "item,xsi.item,AXsi_.Cat1,AXsi_.Cat2,B.Cat1.Dim1,B.Cat2.Dim1\nI1,-1,-1,NA,2,0\nI2,0.125,-0.5,0."
    "25,0.5,1\n",
    NULL, PARTIAL },
  { "tam-irt", "item,alpha,beta,tau.Cat1,tau.Cat2\nI1,2,-0.5,NA,NA\nI2,0.5,0.25,-1.25,1.25\n", NULL,
    PARTIAL },
  { "tam-rows", ",xsi,se.xsi\nI1_Cat1,-0.5,0.1\nI2_Cat1,-1,0.1\nI2_Cat2,1.5,0.1\n", NULL, RASCH },
  { "catr-grm", "alphaj,betaj1,betaj2\n2,-0.5,NA\n0.5,-1,1.5\n", NULL, GRADED },
  { "catr-gpcm", "alphaj,deltaj1,deltaj2\n2,-0.5,NA\n0.5,-1,1.5\n", NULL, PARTIAL },
  { "catr-pcm", "deltaj1,deltaj2\n-0.5,NA\n-1,1.5\n", NULL, RASCH },
  { "catr-rsm", "lambdaj,delta1,delta2\n0.25,-1.25,1.25\n", NULL,
    HEADER "I1,1,0.25,0,1,1,gpcm,-1,1.5\n" },
  { "catr-mgrm", "alphaj,bj,c1,c2\n0.5,0.5,1.5,-1\n", NULL,
    HEADER "I1,0.5,0.25,0,1,1,grm,-1,1.5\n" },
  { "ltm", ",Extrmt1,Extrmt2,Dscrmn\nI1,-0.5,NA,2\nI2,-1,1.5,0.5\n", NULL, GRADED },
  { "numbered", "ID,MODEL,PAR1,PAR2,PAR3\nI1,2PL,2,-0.5,\nI2,GR,0.5,-1,1.5\n", NULL, GRADED },
  { "numbered-rasch", "ID,MODEL,PAR1,PAR2\nI1,1PL,-0.5,\nI2,PC,-1,1.5\n", NULL, RASCH },
  { "gap", ",a,b1,b2,b3\nI1,0.5,-1.5,NA,1\nI2,0.5,-1,0.5,2\n", "bank-model=grm", NULL, "no gap" },
  { "distances", "item,a,b,step1,step2\nI1,0.5,0.75,-0.5,0.5\n", NULL, NULL, "not the mean" },
  { "answers", "id,b1,b2\nP1,0.5,1\nP2,1,0.5\nP3,0,0\nP4,0.5,1\nP5,1,0\nP6,0,1\n",
    "partial-credit=wrong", "id,b1,b2\nP1,0,1\nP2,1,0\nP3,0,0\nP4,0,1\nP5,1,0\nP6,0,1\n" },
};

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_read_cases ("/Tailor/BankSteps", cases, G_N_ELEMENTS (cases));

  return g_test_run ();
}
