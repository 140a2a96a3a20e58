/* How often item analysis doubts sound items and finds reversed ones, and how near its reliability
 * is to the truth. The figures in docs/validation.md are from here. */

#include <stdio.h>

#include "tailor-sample-designs.h"

static const char *const names[TAILOR_N_SAMPLE_DESIGNS] = {
  "complete", "omissions", "easy and hard", "two grades",
  "unlinked", "two-stage", "scattered",     "adaptive",
};

static void
print_row (TailorSamplePlan plan, guint n_samples)
{
  const TailorSampleRates sound = tailor_sample_measure (&plan, n_samples);

  plan.has_reversed_item = TRUE;
  printf ("%-14s %7zu %5zu %6zu %5.1f %8.1f | %11.3f %5.3f | %8.3f %6.3f %5.3f\n",
          names[plan.design], plan.n_persons, plan.n_items, plan.length, plan.slope, plan.guessing,
          sound.reliability, sound.true_reliability, sound.false_miskeys, sound.false_doubts,
          tailor_sample_measure (&plan, n_samples).found);
}

int
main (void)
{
  static const gsize class_sizes[] = { 15, 30, 100, 300 }, lengths[] = { 10, 30, 100 };
  static const double models[][2] = { { 1, 0 }, { 1, 0.2 }, { 1.7, 0.25 }, { 0, 0 } };

  puts ("design         persons items length slope guessing | reliability  true | miskeyed a look "
        "found");
  for (gsize m = 0; m < G_N_ELEMENTS (models); m++)
    {
      const double slope = models[m][0], guessing = models[m][1];

      for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++)
        for (gsize n = 0; n < G_N_ELEMENTS (class_sizes); n++)
          print_row ((TailorSamplePlan){ TAILOR_SAMPLE_COMPLETE, class_sizes[n], lengths[k], 0,
                                         slope, guessing },
                     500);

      for (TailorSampleDesign design = TAILOR_SAMPLE_OMISSIONS; design < TAILOR_SAMPLE_SCATTERED;
           design++)
        print_row ((TailorSamplePlan){ design, 600, 30, 0, slope, guessing }, 100);
      print_row ((TailorSamplePlan){ TAILOR_SAMPLE_SCATTERED, 200, 300, 4, slope, guessing }, 100);
      print_row ((TailorSamplePlan){ TAILOR_SAMPLE_SCATTERED, 1000, 100, 10, slope, guessing },
                 100);
      print_row ((TailorSamplePlan){ TAILOR_SAMPLE_ADAPTIVE, 600, 60, 15, slope, guessing }, 100);
    }

  return 0;
}
