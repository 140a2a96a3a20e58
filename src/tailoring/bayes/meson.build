engine_sources += files(
  'tailor-bayes.c',
  'tailor-chooser.c',
  'tailor-closure.c',
  'tailor-design-axis.c',
  'tailor-errorless.c',
  'tailor-further-abilities.c',
  'tailor-item-beliefs.c',
  'tailor-latent-regression.c',
  'tailor-learned-bank.c',
  'tailor-learner.c',
  'tailor-like-items.c',
  'tailor-positions.c',
  'tailor-scorer.c',
  'tailor-snapshot.c',
  'tailor-step-gaps.c',
  'tailor-test-parts.c',
  'tailor-ties.c',
  'tailor-transcripts.c',
)
kernel_sources += files('tailor-bayes-kernel.c')
methods += 'bayes'
