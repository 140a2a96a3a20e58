#include "report/tailor-references.h"

#include "jobs/tailor-job.h"

typedef struct
{
  const char *jobs; /* Those whose results rest on it. */
  const char *text;
} Source;

static const Source sources[] = {
  { "assemble calibrate check compare efficiency item score simulate study",
    "Birnbaum, A. (1968). Some latent trait models and their use in inferring an examinee’s "
    "ability. In F. M. Lord & M. R. Novick, Statistical theories of mental test scores. Reading, "
    "MA: Addison-Wesley." },
  { "calibrate check item score",
    "Bock, R. D., & Aitkin, M. (1981). Marginal maximum likelihood estimation of item parameters: "
    "Application of an EM algorithm. Psychometrika, 46, 443–459." },
  { "compare imply replay simulate study supermatrix",
    "Cliff, N. (1975). Complete orders from incomplete data: Interactive ordering and tailored "
    "testing. Psychological Bulletin, 82, 289–302." },
  { "inspect item", "Cronbach, L. J. (1951). Coefficient alpha and the internal structure of "
                    "tests. Psychometrika, 16, 297–334." },
  { "compare imply replay results simulate study supermatrix",
    "Cudeck, R., McCormick, D., & Cliff, N. (1979). Monte Carlo evaluation of implied orders as a "
    "basis for tailored testing. Applied Psychological Measurement, 3, 65–74." },
  { "dif",
    "Holland, P. W., & Thayer, D. T. (1988). Differential item performance and the Mantel-Haenszel "
    "procedure. In H. Wainer & H. I. Braun (Eds.), Test validity. Hillsdale, NJ: Erlbaum." },
  { "equate", "Kolen, M. J., & Brennan, R. L. (2004). Test equating, scaling, and linking (2nd "
              "ed.). New York: Springer." },
  { "score", "Lee, W.-C. (2010). Classification consistency and accuracy for complex assessments "
             "using item response theory. Journal of Educational Measurement, 47, 1–17." },
  { "efficiency", "Lord, F. M. (1965). A strong true-score theory, with applications. "
                  "Psychometrika, 30, 239–270." },
  { "efficiency",
    "Lord, F. M. (1973). The relative efficiency of two tests as a function of ability level "
    "(Research Bulletin 73-41). Princeton, NJ: Educational Testing Service." },
  { "inspect",
    "Mokken, R. J. (1971). A theory and procedure of scale analysis. The Hague: Mouton." },
  { "check", "Orlando, M., & Thissen, D. (2000). Likelihood-based item-fit indices for dichotomous "
             "item response theory models. Applied Psychological Measurement, 24, 50–64." },
  { "assemble",
    "van der Linden, W. J. (2005). Linear models for optimal test design. New York: Springer." },
  { "check",
    "Yen, W. M. (1984). Effects of local item dependence on the fit and equating performance of "
    "the three-parameter logistic model. Applied Psychological Measurement, 8, 125–145." },
};

static gboolean
is_cited (const Source *source, const TailorResult *const *results, gsize n_results)
{
  g_auto (GStrv) jobs = g_strsplit (source->jobs, " ", -1);

  for (gsize i = 0; i < n_results; i++)
    if (g_strv_contains ((const char *const *) jobs, results[i]->job->name))
      return TRUE;

  return FALSE;
}

void
tailor_references_add (TailorTypesetter *document,
                       const TailorResult *const *results,
                       gsize n_results)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    if (is_cited (&sources[i], results, n_results))
      tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_BODY, sources[i].text);
}
