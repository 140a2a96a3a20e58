#include "supermatrix/tailor-lesson.h"

#include <glib/gi18n.h>

#define N_PERSONS 5
#define N_ITEMS 4

/* By the numbers in their labels. */
#define PERSON(number)                                                                             \
  {                                                                                                \
    TAILOR_SIDE_PERSONS, (number) -1                                                               \
  }
#define ITEM(number)                                                                               \
  {                                                                                                \
    TAILOR_SIDE_ITEMS, (number) -1                                                                 \
  }

/* The one pattern of asked pairs that gives the N and X of the paper's Figure 2. */
static const TailorAnswer example[N_PERSONS][N_ITEMS] = {
  { 1, 1, 1, 0 }, { -1, 1, 0, 1 }, { -1, -1, 1, 1 }, { -1, -1, -1, 1 }, { 0, 0, -1, -1 },
};

const TailorLessonStep tailor_lesson_steps[TAILOR_N_LESSON_STEPS] = {
  { TAILOR_STAGE_A, N_ ("Answers are wins"),
    N_ ("Five persons have answered some of four items. A 1 says that the row beats the column: "
        "right answers are at the lower left (S), wrong ones at the upper right (S̃′). The grey "
        "number beside each name is its net score, wins less losses, which the next steps arrive "
        "at. Four pairs were never asked. Would P2 pass I3?") },
  { TAILOR_STAGE_A2_COUNTS, N_ ("Items meet through persons"),
    N_ ("The answers give way to counts of two wins in a row (A²). In the first step, P3 failed I2 "
        "but passed I3: that is one win for I2 over I3. The upper left block (N) counts such wins "
        "for every pair of items."),
    &(const TailorCell){ ITEM (2), ITEM (3) } },
  { TAILOR_STAGE_A2_COUNTS, N_ ("Persons meet through items"),
    N_ ("The lower right block (X) does the same for persons. In the first step, P2 passed I2, "
        "which P3 failed: one win for P2 over P3. These answers are consistent, so every count "
        "lies above the diagonal."),
    &(const TailorCell){ PERSON (2), PERSON (3) } },
  { TAILOR_STAGE_A2_BINARY, N_ ("Counts become an order"),
    N_ ("Each count of wins is set against the losses, its mirror image across the diagonal. The "
        "lead (z) is wins less losses, over the root of their sum. With a lead of 1 or more, the "
        "row ranks above the column: I2 is harder than I3. One uncontradicted win is just enough."),
    &(const TailorCell){ ITEM (2), ITEM (3) } },
  { TAILOR_STAGE_A2A_COUNTS, N_ ("The order speaks for unasked pairs"),
    N_ ("These cells count reasons, not answers: how many harder items each person passed (S·N). "
        "P2 has a right answer to an item that is harder than I3, namely I2. That is one reason to "
        "think that P2 would pass I3 too. A 0 says only that there is no such reason."),
    &(const TailorCell){ PERSON (2), ITEM (3) } },
  { TAILOR_STAGE_A2A_BINARY, N_ ("Answers are implied"),
    N_ ("The same test weighs the reasons for passing against those for failing. P2 has one win "
        "over I3 and no loss, so a right answer is implied, and I3 need never be asked."),
    &(const TailorCell){ PERSON (2), ITEM (3) } },
  { TAILOR_STAGE_G, N_ ("Everything together"),
    N_ ("G joins what was observed, what is implied and the two orders. All four gaps are filled. "
        "A net score is the ones in a row less those in its column; in a real run, each person is "
        "next asked the open item whose score is nearest."),
    &(const TailorCell){ PERSON (2), ITEM (3) } },
};

TailorMatrixSource *
tailor_lesson_new_source (TailorRoute route)
{
  g_autoptr (TailorAnswers) answers = tailor_answers_new (N_PERSONS, N_ITEMS);

  for (gsize person = 0; person < N_PERSONS; person++)
    for (gsize item = 0; item < N_ITEMS; item++)
      tailor_answers_set (answers, person, item, example[person][item]);
  tailor_answers_ensure_labels (answers);

  return tailor_matrix_source_new_for_answers (answers, (TailorPassRule){ 1, route });
}
