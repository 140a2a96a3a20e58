engine_sources += files(
  'tailor-aim.c',
  'tailor-assembly.c',
  'tailor-blueprint-rules.c',
  'tailor-blueprint.c',
  'tailor-draft.c',
  'tailor-pacing.c',
  'tailor-programme.c',
  'tailor-rule-index.c',
  'tailor-rules.c',
  'tailor-score-structure.c',
  'tailor-search-space.c',
  'tailor-search.c',
  'tailor-shadow-needs.c',
  'tailor-shadow.c',
)
kernel_sources += files('tailor-assembly-kernel.c')
