#include <glib/gi18n.h>

#include "io/tailor-import-settings.h"
#include "io/tailor-preview.h"

static const TailorChoice layouts[] = {
  { "auto", N_ ("Automatic"), TAILOR_LAYOUT_AUTO },
  { "wide", N_ ("A row for each person"), TAILOR_LAYOUT_WIDE },
  { "long", N_ ("A row for each answer"), TAILOR_LAYOUT_LONG },
  { "items-in-rows", N_ ("A row for each item"), TAILOR_LAYOUT_ITEMS_IN_ROWS },
  { "scores", N_ ("Score table"), TAILOR_LAYOUT_SCORES },
  { "bank", N_ ("Item bank"), TAILOR_LAYOUT_BANK },
  { NULL },
};

static const TailorChoice separators[] = {
  { "auto", N_ ("Automatic"), TAILOR_SEPARATOR_AUTO },
  { "tab", N_ ("Tab"), TAILOR_SEPARATOR_TAB },
  { "semicolon", N_ ("Semicolon"), TAILOR_SEPARATOR_SEMICOLON },
  { "bar", N_ ("Vertical bar"), TAILOR_SEPARATOR_BAR },
  { "comma", N_ ("Comma"), TAILOR_SEPARATOR_COMMA },
  { "spaces", N_ ("Spaces"), TAILOR_SEPARATOR_SPACES },
  { "none", N_ ("None (fixed width)"), TAILOR_SEPARATOR_NONE },
  { NULL },
};

static const TailorChoice partial_credit[] = {
  { "ask", N_ ("Ask"), TAILOR_PARTIAL_CREDIT_ASK },
  { "keep", N_ ("Keep the points"), TAILOR_PARTIAL_CREDIT_KEEP },
  { "wrong", N_ ("Counts as wrong"), TAILOR_PARTIAL_CREDIT_WRONG },
  { "right", N_ ("Counts as right"), TAILOR_PARTIAL_CREDIT_RIGHT },
  { NULL },
};

static const TailorChoice repeats[] = {
  { "ask", N_ ("Ask"), TAILOR_REPEATS_ASK },
  { "first", N_ ("Keep the first"), TAILOR_REPEATS_FIRST },
  { "last", N_ ("Keep the last"), TAILOR_REPEATS_LAST },
  { NULL },
};

static const TailorChoice difficulties[] = {
  { "auto", N_ ("Automatic"), TAILOR_BANK_DIFFICULTY_AUTO },
  { "logit", N_ ("Difficulties in logits"), TAILOR_BANK_DIFFICULTY_LOGIT },
  { "easiness", N_ ("Easiness in logits"), TAILOR_BANK_DIFFICULTY_EASINESS },
  { "share", N_ ("Shares of right answers"), TAILOR_BANK_DIFFICULTY_SHARE },
  { NULL },
};

static const TailorChoice bank_models[] = {
  { "auto", N_ ("Automatic"), TAILOR_BANK_MODEL_AUTO },
  { "gpcm", N_ ("Generalised partial credit"), TAILOR_BANK_MODEL_PARTIAL_CREDIT },
  { "grm", N_ ("Graded response"), TAILOR_BANK_MODEL_GRADED },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "key", TAILOR_SETTING_FILE, N_ ("Key"),
    N_ ("A file with each item’s right choice, for scoring raw choices") },
  { "item-info", TAILOR_SETTING_FILE, N_ ("Items’ attributes"),
    N_ ("A file with a row for each item: its name, and then its attributes") },
  { "person-info", TAILOR_SETTING_FILE, N_ ("Persons’ variables"),
    N_ ("A file with a row for each person: their id, and then their variables") },
  { "correct", TAILOR_SETTING_TEXT, N_ ("Right codes"),
    N_ ("The values that mean a right answer, if not 1"), .advanced = TRUE },
  { "incorrect", TAILOR_SETTING_TEXT, N_ ("Wrong codes"),
    N_ ("The values that mean a wrong answer, if not 0"), .advanced = TRUE },
  { "missing-codes", TAILOR_SETTING_TEXT, N_ ("Missing codes"),
    N_ ("Further values that mean no answer"), .advanced = TRUE },
  { "omitted-wrong", TAILOR_SETTING_FLAG, N_ ("Omitted is wrong"),
    N_ ("Count every missing answer as a wrong one"), "false" },
  { "partial-credit", TAILOR_SETTING_CHOICE, N_ ("Partial credit"),
    N_ ("How to score ratings, and points between none and full marks"), "ask",
    .choices = partial_credit },
  { "full-marks", TAILOR_SETTING_TEXT, N_ ("Full marks"),
    N_ ("The points that every item is worth, or single items, such as Q4=3,Q5=2"),
    .advanced = TRUE },
  { "lowest-rating", TAILOR_SETTING_INTEGER, N_ ("Lowest rating"),
    N_ ("The rating that earns no points, where points are kept; found if unset"), NULL, -100, 1,
    .advanced = TRUE },
  { "reverse-items", TAILOR_SETTING_TEXT, N_ ("Reversed items"),
    N_ ("The items whose lowest rating earns the most points, or “none”; found if unset"),
    .advanced = TRUE },
  { "layout", TAILOR_SETTING_CHOICE, N_ ("Layout"), N_ ("What a row of the table holds"), "auto",
    .choices = layouts },
  { "sheet", TAILOR_SETTING_TEXT, N_ ("Sheet"), N_ ("The workbook’s sheet, by name or number") },
  { "header-row", TAILOR_SETTING_INTEGER, N_ ("Header row"),
    N_ ("The row that names the columns, or 0 for none; found if unset"), NULL, 0, 1000000 },
  { "id-column", TAILOR_SETTING_TEXT, N_ ("Id column"),
    N_ ("The column that names the persons, by name or number, or “none”"), .advanced = TRUE },
  { "item-columns", TAILOR_SETTING_TEXT, N_ ("Item columns"),
    N_ ("The items, such as Q1:Q20,Q25 or Score*; in a long file, the column that names them") },
  { "value-column", TAILOR_SETTING_TEXT, N_ ("Value column"),
    N_ ("The answers in a long file, or the counts in a score table"), .advanced = TRUE },
  { "count-column", TAILOR_SETTING_TEXT, N_ ("Count column"),
    N_ ("The column that counts the persons who gave each row’s answers, or “none”"),
    .advanced = TRUE },
  { "keep-rows", TAILOR_SETTING_TEXT, N_ ("Rows to read"),
    N_ ("Only the rows with one value in a column, such as Version=A"), .advanced = TRUE },
  { "accept-reading", TAILOR_SETTING_FLAG, N_ ("Accept the reading"),
    N_ ("Go on even if the answers, as read, do not seem to belong together"), "false",
    .advanced = TRUE },
  { "exclude-items", TAILOR_SETTING_TEXT, N_ ("Excluded items"), N_ ("Items to leave out, by name"),
    .advanced = TRUE },
  { "repeats", TAILOR_SETTING_CHOICE, N_ ("Repeated answers"),
    N_ ("Which answer counts where a long file has several for one person and item"), "ask",
    .choices = repeats, .advanced = TRUE },
  { "pad-rows", TAILOR_SETTING_FLAG, N_ ("Pad short rows"),
    N_ ("Read the cells that a short row lacks as missing answers"), "false", .advanced = TRUE },
  { "separator", TAILOR_SETTING_CHOICE, N_ ("Separator"),
    N_ ("What stands between the cells of a text file"), "auto", .choices = separators,
    .advanced = TRUE },
  { "answer-positions", TAILOR_SETTING_TEXT, N_ ("Answer positions"),
    N_ ("Where the answers stand in a fixed-width line, such as 7-18"), .advanced = TRUE },
  { "encoding", TAILOR_SETTING_TEXT, N_ ("Encoding"),
    N_ ("A text file’s encoding, such as Windows-1252, if not UTF-8"), .advanced = TRUE },
  { "bank-scaling", TAILOR_SETTING_REAL, N_ ("Scaling constant D"),
    N_ ("The D of a bank’s slopes: 1.7 for the normal metric; 1 if unset"), NULL, 1, 2,
    .advanced = TRUE },
  { "bank-difficulty", TAILOR_SETTING_CHOICE, N_ ("Bank’s difficulties"),
    N_ ("What a bank’s column of difficulties holds"), "auto", .choices = difficulties,
    .advanced = TRUE },
  { "bank-model", TAILOR_SETTING_CHOICE, N_ ("Bank’s thresholds"),
    N_ ("The model of a bank’s items with several thresholds, where it names none"), "auto",
    .choices = bank_models, .advanced = TRUE },
  { "ignore", TAILOR_SETTING_TEXT, N_ ("Ignored"),
    N_ ("Keywords of a control file, or columns of a bank, that have no bearing on the reading"),
    .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_import_settings = { N_ ("Reading Files"), specs };
