# The template and the translations are renewed by build-aux/update-translations.
catalogues = i18n.gettext('tailor', preset: 'glib')[0]
