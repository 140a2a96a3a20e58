# Prints how many examinees mirtCAT tests in a second on a bank with several abilities. It has its default estimator, the
# posterior mode, and chooses items for the first ability, which is the whole test's.
# Arguments: a bank with the columns item, a1, a2, …, d and g; persons; length.

suppressMessages(library(mirtCAT))
arguments <- commandArgs(trailingOnly = TRUE)
bank <- read.csv(arguments[1])[-1]
sizes <- as.integer(arguments[-1])
abilities <- ncol(bank) - 2
set.seed(1)

model <- generate.mirt_object(bank, itemtype = "3PL")
answers <- generate_pattern(model, Theta = matrix(rnorm(sizes[1] * abilities), sizes[1]))

timing <- system.time(mirtCAT(
  mo = model, local_pattern = answers, method = "MAP", criteria = "WPrule", start_item = "WPrule",
  design = list(min_items = sizes[2], max_items = sizes[2], min_SEM = 0, weights = c(1, rep(0, abilities - 1)))
))
cat(sizes[1] / (timing[["user.self"]] + timing[["sys.self"]]), "\n")
