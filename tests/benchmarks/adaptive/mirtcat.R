# Prints how many examinees mirtCAT tests in a second: 3PL, maximum information, EAP.
# Arguments: persons, items, length.

suppressMessages(library(mirtCAT))
sizes <- as.integer(commandArgs(trailingOnly = TRUE))
set.seed(1)

slopes <- 1.7 * exp(0.3 * rnorm(sizes[2]))
bank <- data.frame(a1 = slopes, d = -slopes * rnorm(sizes[2]), g = 0.2)
model <- generate.mirt_object(bank, itemtype = "3PL")
answers <- generate_pattern(model, Theta = matrix(rnorm(sizes[1])))

timing <- system.time(mirtCAT(
  mo = model, local_pattern = answers, method = "EAP", criteria = "MI", start_item = "MI",
  design = list(min_items = sizes[3], max_items = sizes[3], min_SEM = 0)
))
cat(sizes[1] / timing[["elapsed"]], "\n")
