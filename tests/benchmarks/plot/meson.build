benchmark('figures', executable('bench-figures', 'bench-figures.c', dependencies: test_dep),
  timeout: 120,
)
