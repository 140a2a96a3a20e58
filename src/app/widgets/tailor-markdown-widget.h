/* Markdown as labels and pictures. */

#pragma once

#include <adwaita.h>

#include "data/tailor-markdown.h"

/* Returns a box for @tree, whose images are those of @questions (nullable). A link activates the
 * action markdown.follow with its address. */
GtkWidget *tailor_markdown_widget_new (cmark_node *tree, const TailorQuestions *questions);
