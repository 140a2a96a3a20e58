app_sources += files('tailor-compare-page.c')
if 'compare' in jobs
  pages += 'compare'
endif
