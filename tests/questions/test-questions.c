#include <glib/gstdio.h>
#include <unistd.h>

#include "data/tailor-markdown.h"
#include "io/containers/tailor-number-format.h"
#include "io/questions/tailor-question-file.h"
#include "tailor-testing.h"

#define PNG_BASE64                                                                                 \
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
#define XML_QUESTION(type, name, text, rest)                                                       \
  "<question type='" type "'><name><text>" name                                                    \
  "</text></name><questiontext format='html'><text><![CDATA[" text                                 \
  "]]></text></questiontext>" rest "</question>"
#define XML_ANSWER(percent, text)                                                                  \
  "<answer fraction='" percent "'><text>" text                                                     \
  "</text><feedback><text>Hint</text></feedback></answer>"
#define XML_CHOICES XML_ANSWER ("0", "a") XML_ANSWER ("100", "b")

typedef struct
{
  const char *name;
  const char *text;
  const char *expected; /* As list_questions() has it, or NULL if reading must fail. */
  const char *message;  /* A part of the error or of a note; NULL where there must be no note. */
} Case;

static const Case cases[] = {
  { "sheet", "item,question,A,B,C,key\nN1,Two?,1,2,3,B\nN2,\"One, or NA?\",NA,None,,b\n",
    "N1:Two?|1|=2|3\nN2:One, or NA?|NA|=None\n" },
  { "sheet-titled",
    "\xef\xbb\xbfMy quiz;;;\r\n\r\nFrage;Antwort 1;Antwort 2;Lösung\r\nWer?;ich;du;2\r\n",
    "Q1:Wer?|ich|=du\n" },
  { "sheet-text-keys", "question,A,B,answer\nTwo?,2,4,2\nFour?,2,4,4\n",
    "Q1:Two?|=2|4\nQ2:Four?|2|=4\n" },
  { "sheet-letters-as-choices", "question,A,B,key\nFirst?,B,A,B\nWho?,x,y,A\n",
    "Q1:First?|B|=A\nQ2:Who?|=x|y\n" },
  { "sheet-disputed-keys", "question,A,B,key\nTwo?,2,1,2\n", NULL, "place or its text" },
  { "sheet-keys-from-0", "question,A,B,key\nWho?,x,y,1\nWhat?,x,y,0\n", NULL, "count from 0" },
  { "sheet-gap", "question,A,B,C,key\nWho?,x,,z,C\n", "Q1:Who?|x|=z\n" },
  { "sheet-key-on-gap", "question,A,B,C,key\nWho?,x,,z,B\n", "Q1:Who?|x|z\n", "key is missing" },
  { "sheet-distractors", "question,correct answer,wrong 1,wrong 2\nWho?,B,x,y\n",
    "Q1:Who?|=B|x|y\n" },
  { "sheet-distractors-in-order",
    "question,key,wrong 1,wrong 2,shuffle\nWho?,All of the above,y,x,\nSum?,10,12,9,no\n",
    "Q1:Who?|x|y|=All of the above!\nQ2:Sum?|9|=10|12!\n" },
  { "sheet-columns-in-any-order", "key,C,B,question,A\nC,z,y,Who?,x\n", "Q1:Who?|x|y|=z\n" },
  { "sheet-month", "question,A,B,key\nLess?,Jan-20,0.4,A\n", "Q1:Less?|=Jan-20|0.4\n",
    "into a date" },
  { "sheet-true-false", "question,key\nIs it?,FALSE\n", "Q1:Is it?|True|=False!\n" },
  { "sheet-several-keys", "question,A,B,key\nWho?,x,y,\"A, B\"\nWhat?,x,y,A\n", "Q2:What?|=x|y\n",
    "more than one right choice: “Who?”" },
  { "sheet-open", "item,question,A,B,key\nE,Why?,,,Because\nF,What?,x,y,A\n", "F:What?|=x|y\n",
    "true/false: “E”" },
  { "sheet-repeated-choice", "question,A,B,C,key\nWho?,x,y,x,A\n", "Q1:Who?|=x|y|x\n",
    "choice is repeated" },
  { "sheet-repeated-name", "item,question,A,B,key\nN,Who?,x,y,A\nN,What?,x,y,A\n",
    "N:Who?|=x|y\nN (2):What?|=x|y\n", "got a number" },
  { "sheet-above", "question,A,B,C,key\nWho?,x,y,All of the above,C\nWhat?,x,y,A and B,C\n",
    "Q1:Who?|x|y|=All of the above!\nQ2:What?|x|y|=A and B!\n" },
  { "sheet-date", "question,A,B,key\nHalf?,2-Jan,0.4,A\n", "Q1:Half?|=2-Jan|0.4\n", "into a date" },
  { "sheet-loose-comma", "question,A,B,key\nWho, me?,x,y,A\nWhat?,x,y,A\nHow?,x,y,A\n", NULL,
    "Row 2" },
  { "sheet-shares", "question,A,B,key,difficulty\nWho?,x,y,A,0.8\n", "Q1:Who?|=x|y\n",
    "harder or easier" },
  { "not-utf-8", "question,A,B,key\nK\xe4se?,x,y,A\n", NULL, "encoding" },
  { "answers", "id,Q1,Q2\nP1,1,0\n", NULL, "column called “question”" },
  { "aiken",
    "A. Lincoln was, in short,\na what?\nA. cook\nB) president\nand more\nANSWER: B\nNext?\r\nA. "
    "x\r\nB. y\r\nanswer: a\r\n",
    "Q1:A. Lincoln was, in short,\na what?|cook|=president and more\nQ2:Next?|=x|y\n" },
  { "aiken-no-key", "One?\nA. x\nB. y\n\nTwo?\nA. x\nB. y\nANSWER: B\n",
    "Q1:One?|x|y\nQ2:Two?|x|=y\n", "choices: “Q1”" },
  { "aiken-feedback",
    "One?\nA. x\nB. y\nFeedback: y,\nof course\nANSWER: B\nExplanation: y\nTwo?\nA. x\nB. "
    "y\nANSWER: A\n\nRationale: x\n\nFeedback: good or bad?\nA. x\nB. y\nANSWER: A\n",
    "Q1:One?|x|=y\nQ2:Two?|=x|y\nQ3:Feedback: good or bad?|=x|y\n" },
  { "aiken-out-of-order", "One?\nA. x\nB. y\nD. z\nANSWER: B\n", NULL, "line 4" },
  { "gift",
    "// A comment\n$CATEGORY: top/Sums\n\n::One:: 1 \\= ? {~2#No =1#Yes ####Think}\n\nIt is {~hot "
    "=cold} here.\n\n::T::So? {FALSE#a#b}\n",
    "One:1 = ?|2|=1\nQ2:It is _____ here.|hot|=cold\nT:So?|True|=False!\n" },
  { "gift-by-lines",
    "Solve {\n~x = 3 # no, 3 = 3\n\n=x = 4\n}\n::B::[html]<p>x<sup>2</sup> &lt; <b>y "
    "</b>z</p>{~%100%a ~%-50%b}",
    "Q1:Solve|x = 3|=x = 4\nB:x² < **y** z|=a|b\n" },
  { "gift-others",
    "::A::Name {=x =y}\n\n::B::Year {#1822:1}\n\n::C::Pair {=a -> b =c -> d}\n\n::D::Write "
    "{}\n\n::E::Pick {~a =b}",
    "E:Pick|a|=b\n", "true/false: “A”, “B”, “C”, “D”" },
  { "gift-ticks", "::A::Tick {~%50%a ~%50%b ~c}\n\n::E::Pick {~a =b}", "E:Pick|a|=b\n",
    "more than one right choice: “A”" },
  { "gift-unclosed", "Pick {~a =b}\n\nPick {~a =b\n", NULL, "line 3" },
  { "xml",
    "<?xml version='1.0'?><quiz>" XML_QUESTION (
        "multichoice",
        "M",
        "<p>2 * 3<br>H<sub>2</sub>O&nbsp;&eacute;</p><script>x</script>",
        "<shuffleanswers>0</shuffleanswers>" XML_CHOICES)
        XML_QUESTION ("truefalse",
                      "T",
                      "So?",
                      XML_ANSWER ("0", "true") XML_ANSWER ("100", "false")) "</quiz>",
    "M:2 \\* 3\nH₂O é|a|=b!\nT:So?|True|=False!\n" },
  { "xml-image",
    "<quiz>" XML_QUESTION ("multichoice",
                           "M",
                           "<img alt='A dot' src='@@PLUGINFILE@@/a%20b.png'>",
                           "<file name='a b.png' path='/'>" PNG_BASE64
                           "</file>" XML_CHOICES) "</quiz>",
    "M:![A dot](image-1)|a|=b\n" },
  { "xml-foreign-image",
    "<quiz>" XML_QUESTION ("multichoice",
                           "M",
                           "<img src='https://example.org/a.png'>",
                           XML_CHOICES) "</quiz>",
    NULL, "cannot be shown: “M”" },
  { "xml-essay",
    "<quiz>" XML_QUESTION ("essay", "E", "Write", "")
        XML_QUESTION ("multichoice", "M", "Pick", XML_CHOICES) "</quiz>",
    "M:Pick|a|=b\n", "true/false: “E”" },
  { "xml-damaged", "<quiz><question>", NULL, "XML is damaged" },
};

/* A line for each question. "=" marks the key, and "!" choices that keep their order. */
static char *
list_questions (const TailorQuestions *questions)
{
  GString *text = g_string_new (NULL);

  for (gsize j = 0; j < questions->n_questions; j++)
    {
      const TailorQuestion *question = &questions->questions[j];

      g_string_append_printf (text, "%s:%s", question->name, question->text);
      for (guint k = 0; k < question->n_choices; k++)
        g_string_append_printf (text, "|%s%s", (gint) k == question->key ? "=" : "",
                                question->choices[k]);
      g_string_append (text, question->keeps_order ? "!\n" : "\n");
    }

  return g_string_free (text, FALSE);
}

static TailorQuestions *
parse (const char *text, const char *folder, GPtrArray *notes, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return tailor_questions_parse (bytes, "Quiz", folder, NULL, notes, NULL, error);
}

/* What is read also survives being stored. */
static void
test_case (gconstpointer data)
{
  const Case *expectation = data;
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorQuestions) questions = parse (expectation->text, NULL, notes, &error);
  g_autoptr (TailorQuestions) restored = NULL;
  g_autoptr (GVariant) stored = NULL;
  g_autofree char *listed = NULL;

  if (expectation->expected == NULL)
    {
      g_assert_null (questions);
      g_test_message ("%s", error->message);
      g_assert_nonnull (strstr (error->message, expectation->message));
      return;
    }

  g_assert_no_error (error);
  stored = g_variant_ref_sink (tailor_questions_to_variant (questions));
  restored = tailor_questions_new_from_variant (stored, NULL);
  listed = list_questions (restored);
  g_assert_cmpstr (listed, ==, expectation->expected);
  g_assert_cmpuint (restored->images->len, ==, questions->images->len);
  if (expectation->message != NULL)
    g_assert_nonnull (tailor_notes_find (notes, expectation->message));
  else
    g_assert_cmpuint (notes->len, ==, 0);
}

static void
test_attributes (void)
{
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorQuestions) questions =
      parse ("question,A,B,key,area,difficulty,feedback\nOne?,x,y,A,,easy,So\nOpen?,,,,sums,,\nTwo?"
             ",x,y,A,angles,Hard,\nThree?,x,y,A,,,\n",
             NULL, notes, NULL);

  g_assert_cmpuint (tailor_attributes_get_n_columns (questions->attributes), ==, 2);
  g_assert_cmpstr (tailor_labels_get (tailor_attributes_find (questions->attributes, "area"), 1),
                   ==, "angles");
  g_assert_cmpfloat (questions->questions[0].difficulty, <, 0);
  g_assert_cmpfloat_with_epsilon (questions->questions[1].difficulty,
                                  -questions->questions[0].difficulty, 1e-9);
  g_assert_true (isnan (questions->questions[2].difficulty));
}

static void
test_images_stay_in_folder (void)
{
  gsize size;
  g_autofree char *png = (char *) g_base64_decode (PNG_BASE64, &size);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorQuestions) questions = NULL;
  g_autofree char *listed = NULL, *html = NULL;

  g_assert_no_errno (g_mkdir ("quiz", 0700));
  g_assert_true (g_file_set_contents ("quiz/the answer.png", png, (gssize) size, NULL));
  g_assert_true (g_file_set_contents ("quiz/notes.png", "private", -1, NULL));
  g_assert_true (g_file_set_contents ("quiz-2.png", png, (gssize) size, NULL));
  g_assert_no_errno (symlink ("../quiz-2.png", "quiz/link.png"));

  questions = parse ("item,question,A,B,key,image\nA,See,x,![y](the answer.png),A,the "
                     "answer.png\nB,See,x,y,A,../quiz-2.png\n"
                     "C,See,x,y,A,link.png\nD,See,x,y,A,notes.png\nE,`![a](b)`,x,y,A,\n",
                     "quiz", notes, NULL);
  listed = list_questions (questions);
  g_assert_cmpstr (listed, ==, "A:See\n\n![](image-1)|=x|![y](image-1)\nE:`![a](b)`|=x|y\n");
  g_assert_nonnull (tailor_notes_find (notes, "“B”, “C”, “D”"));

  html = tailor_markdown_to_html (questions->questions[0].choices[1], questions);
  g_assert_cmpstr (html, ==,
                   "<p><img src=\"data:image/png;base64," PNG_BASE64 "\" alt=\"y\" /></p>\n");
  for (const char *const *name =
           (const char *const[]){ "the answer.png", "notes.png", "link.png", "", NULL };
       *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename ("quiz", *name, NULL);

      g_assert_no_errno (g_remove (path));
    }
}

static void
test_markdown (void)
{
  static const char *const pairs[][2] = {
    { "**not** *this* `a<b`", "<p><strong>not</strong> <em>this</em> <code>a&lt;b</code></p>\n" },
    { "<script>x</script> &amp;", "<p>&lt;script&gt;x&lt;/script&gt; &amp;amp;</p>\n" },
    { "One\ntwo\n\n- a\n- b", "<p>One<br />\ntwo</p>\n<ul>\n<li>a</li>\n<li>b</li>\n</ul>\n" },
    { "![a](javascript:x) ![b](http://example.org/b.png)", "<p>a b</p>\n" },
  };
  static const char *const as_typed[] = {
    "2*3*4",
    "(a+b)*(c+d)*e",
    "2 * 3 * 4",
    "> 5",
    "- 3",
    "1.",
    "# of items",
    "*",
    "***",
    "---",
    "(___) and (___)",
    "f[x](y)",
    "\\(x^2\\)",
    "C:\\Users\\me",
    "a_1 + b_2",
    "2**3**4",
    "x**2 + y**2",
    "<http://example.org>",
  };
  g_autoptr (TailorQuestions) questions = tailor_questions_new ("");

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *html = tailor_markdown_to_html (pairs[i][0], questions);

      g_assert_cmpstr (html, ==, pairs[i][1]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (as_typed); i++)
    {
      g_autofree char *line = tailor_markdown_to_line (as_typed[i], questions);

      g_assert_cmpstr (line, ==, as_typed[i]);
    }
}

/* Whatever is typed, the only tags are Markdown's own; and what was escaped shows as it was. */
static void
test_markdown_properties (void)
{
  static const char *const pieces[] = { "*",  "_", "`", "<b>", "<", "&lt;", "[", "![", "](x)",
                                        "\\", "a", "1", "#",   ">", "-",    "é", "\"", "(" };
  g_autoptr (GRegex) foreign = g_regex_new ("<(?!/?(p|em|strong|code)>)", 0, 0, NULL);
  g_autoptr (TailorQuestions) questions = tailor_questions_new ("");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (gsize trial = 0; trial < 3000; trial++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *html = NULL, *escaped = NULL, *line = NULL;

      for (int n = g_rand_int_range (random, 1, 12); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      html = tailor_markdown_to_html (text->str, questions);
      escaped = tailor_markdown_escape (text->str);
      line = tailor_markdown_to_line (escaped, questions);
      g_assert_false (g_regex_match (foreign, html, 0, NULL));
      g_assert_cmpstr (line, ==, text->str);
    }
}

static void
test_number_formats (void)
{
  static const struct
  {
    const char *code;
    double value;
    const char *shown;
    gboolean counts_from_1904;
  } formats[] = {
    { "General", 0.1 + 0.2, "0.3" },
    { "General\" cm\"", -2.5, "-2.5 cm" },
    { "0%", 0.07, "7%" },
    { "0.0%", 0.125, "12.5%" },
    { "0.00", 2.5, "2.50" },
    { "0", 2.5, "3" },
    { "0.0##", 2.5, "2.5" },
    { "\"$\"#,##0.00_);[Red]\\(0\\)", 1234567.5, "$1,234,567.50" },
    { "#,##0\\ [$€-407]", -1000, "-1,000 €" },
    { "0.0\" days\"", 2, "2.0 days" },
    { "# ?/?", 1.0 / 3, "1/3" },
    { "#\\ ?/?", 2.75, "2 3/4" },
    { "0.00E+00", 6.02e23, "6.02E+23" },
    { "d-mmm", 45293, "2-Jan" },
    { "yyyy-mm-dd", 43831, "2024-01-02", TRUE },
    { "DD.MM.YYYY", 1, "01.01.1900" },
    { "[$-409]mmmm\\ yyyy;@", 32933, "March 1990" },
    { "dddd\" at \"h:mm AM/PM", 45293.625, "Tuesday at 3:00 PM" },
    { "mm:ss", 90.0 / 86400, "01:30" },
    { "[h]:mm", 1.5, "36:00", TRUE },
    { "h:mm", 0.125, "3:00" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *shown = tailor_number_format_apply (formats[i].code, formats[i].value,
                                                           formats[i].counts_from_1904);

      g_assert_cmpstr (shown, ==, formats[i].shown);
    }
}

static void
test_told_from_answers (void)
{
  static const struct
  {
    const char *text;
    gboolean holds;
  } files[] = {
    { "question,A,B,key\nK\xe4se?,x,y,A\n", TRUE },
    { "Pick one {~a =b}", TRUE },
    { "id,A,B,C\nP1,1,0,1\n", FALSE },
    { "item,a,b,c\nItem 1,1.2,0.3,0.2\n", FALSE },
    { "person,item,answer\nP1,Item 1,TRUE\nP2,Item 1,FALSE\n", FALSE },
    { "student,question,answer\nAda,Is it so?,TRUE\nBo,Is it so?,FALSE\n", FALSE },
  };
  g_autoptr (GFile) file = g_file_new_for_path ("file.txt");

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_test_message ("%zu", i);
      g_assert_true (g_file_set_contents ("file.txt", files[i].text, -1, NULL));
      g_assert_cmpint (tailor_file_holds_questions (file), ==, files[i].holds);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/Questions/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/Tailor/Questions/attributes", test_attributes);
  tailor_test_add_in_folder ("/Tailor/Questions/images-stay-in-folder", test_images_stay_in_folder);
  tailor_test_add_in_folder ("/Tailor/Questions/told-from-answers", test_told_from_answers);
  g_test_add_func ("/Tailor/Markdown/examples", test_markdown);
  g_test_add_func ("/Tailor/Markdown/properties", test_markdown_properties);
  g_test_add_func ("/Tailor/NumberFormat/examples", test_number_formats);

  return g_test_run ();
}
